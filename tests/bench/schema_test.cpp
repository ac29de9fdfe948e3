// Holds configs/suite.schema.json to the parser: the same keys, choices, types and ranges.
#include "driver/suite.hpp"
#include "harness.hpp"
#include "model/errors.hpp"
#include "model/json.hpp"

namespace tilework::bench {
namespace {

class Schema : public testing::Test {
 protected:
  /// What the parser says to a least suite with `value` at `place`; empty if it takes it.
  std::string refusal(const std::string& place, const Json& value) {
    Json suite = parse_json(R"({"version": 1, "cases": [{"workload": "any"}]})");
    const Json::json_pointer pointer(place);
    Json& parent = suite[pointer.parent_pointer()];
    if (parent.is_string()) parent = Json::array();
    suite[pointer] = value;
    try {
      read_suite(folder.write("suite.json", format_json(suite)));
    } catch (const BadInput& error) {
      return error.what();
    }
    return {};
  }

  void expect(bool is_taken, const std::string& place, const Json& value) {
    EXPECT_EQ(refusal(place, value).empty(), is_taken) << place << " = " << format_json(value);
  }

  void hold_object(const Json& rule, const std::string& place) {
    std::vector<std::string> keys;
    for (const auto& property : rule.at("properties").items()) {
      keys.push_back(property.key());
      hold(property.value(), place + "/" + property.key());
    }
    if (rule.at("additionalProperties") == false) {
      EXPECT_THAT(known_names(refusal(place + "/surplus", 1)),
                  testing::UnorderedElementsAreArray(keys));
    } else {
      EXPECT_THAT(entry_keys, testing::UnorderedElementsAreArray(keys));
      hold(rule.at("additionalProperties"), place + "/size");
    }
  }

  void hold_range(const Json& rule, const std::string& place) {
    const double least = rule.at("minimum");
    const double most = rule.at("maximum");
    const bool is_whole = rule.at("type") == "integer";
    for (const double value : {least, most}) expect(true, place, value);
    for (const double value : {least - (is_whole ? 1 : 1e-6), most + 1})
      expect(false, place, value);
    expect(!is_whole, place, least + 0.5);
  }

  void hold_choices(const Json& rule, const std::string& place) {
    for (const Json& choice : rule.at("enum")) expect(true, place, choice);
    expect(false, place, "surplus");
    const std::vector<std::string> known = known_names(refusal(place, "surplus"));
    if (!known.empty()) {
      EXPECT_EQ(Json(known), rule.at("enum")) << place;
    }
  }

  void hold(const Json& rule, const std::string& place) {
    if (rule.contains("$ref")) {
      return hold(schema.at(Json::json_pointer(rule.at("$ref").get<std::string>().substr(1))),
                  place);
    }
    expect(false, place, nullptr);
    for (const Json& alternative : rule.value("anyOf", Json::array())) hold(alternative, place);
    if (rule.contains("properties")) hold_object(rule, place);
    if (rule.contains("minimum")) hold_range(rule, place);
    if (rule.contains("enum")) hold_choices(rule, place);
    if (rule.contains("minItems")) expect(false, place, Json::array());
    if (rule.contains("items")) hold(rule.at("items"), place + "/0");
    if (rule.contains("type")) {
      const std::string types = format_json(rule.at("type"));
      expect(types.find("string") != std::string::npos, place, "text");
      expect(types.find("boolean") != std::string::npos, place, true);
    }
  }

  /// The names in a refusal that ends "(known: a, b)".
  static std::vector<std::string> known_names(const std::string& message) {
    const std::size_t start = message.find("(known:");
    std::istringstream list(start == std::string::npos ? "" : message.substr(start + 7));
    std::vector<std::string> names;
    for (std::string name; list >> name;) names.push_back(name.substr(0, name.size() - 1));
    return names;
  }

  Json schema = read_json(CONFIGS "/suite.schema.json", 1);
  test::TemporaryFolder folder;
};

TEST_F(Schema, SaysWhatTheParserDoes) {
  hold(schema, "");
  EXPECT_EQ(schema.at("properties").at("cases").at("maxItems"), most_cases);
  expect(false, "", {{"version", 1}});
  expect(false, "", {{"cases", {{{"workload", "any"}}}}});
  expect(false, "/cases/0", Json::object());
}

}  // namespace
}  // namespace tilework::bench
