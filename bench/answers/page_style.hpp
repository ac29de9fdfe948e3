// The head of an HTML page: its policy and style sheet.
#pragma once

namespace tilework::bench {

inline constexpr const char* page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { margin: 0 auto; padding: 32px 20px 64px; max-width: 1160px; background: #f4f6f9;
       color: #1c2430; font: 14px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 40px 0 8px; font-size: 19px; }
p { margin: 4px 0 12px; max-width: 78em; color: #5d6877; }
nav { display: flex; flex-wrap: wrap; gap: 6px; margin: 16px 0; }
nav a { padding: 3px 11px; border-radius: 14px; background: #e2eaf4; color: #0b5cad;
        text-decoration: none; }
.card { margin: 12px 0; padding: 8px 16px; border: 1px solid #dde2e9; border-radius: 8px;
        background: #fff; overflow-x: auto; }
.card > svg { display: block; min-width: 720px; }
.alarming { border-left: 4px solid #e69f00; }
.remark ul { margin: 4px 0; padding-left: 20px; max-height: 20em; overflow-y: auto; }
summary { padding: 4px 0; font-weight: 600; cursor: pointer; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 8px; text-align: right; white-space: nowrap; }
thead th { color: #5d6877; font-size: 12px; font-weight: 400; }
thead th[colspan], thead .platform { color: #1c2430; font-size: 14px; font-weight: 600;
                                     white-space: normal; }
tbody { border-top: 1px solid #e3e7ec; }
tbody th { font-weight: 400; }
tbody th[rowspan] { vertical-align: top; }
tbody th, th[colspan], .text { text-align: left; }
.wrap { white-space: normal; }
.first { border-left: 1px solid #e3e7ec; }
.strong { font-weight: 600; }
.faint { color: #5d6877; }
.win { color: #067a54; font-weight: 600; }
.loss { color: #b2182b; font-weight: 600; }
.tally { color: #1c2430; font-size: 16px; font-weight: 600; }
.overview td { padding-block: 5px; vertical-align: top; }
.overview .bar { display: block; width: auto; height: 4px; margin: 2px 0; }
.overview small { display: block; color: #5d6877; font-size: 12px; }
.overview a { color: #0b5cad; font-weight: 600; text-decoration: none; }
.dot { display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 50%; }
.bar { display: inline-block; width: 48px; height: 9px; margin-left: 6px; background: #e9edf2; }
.bar i { display: block; height: 100%; }
.crowded .bar { display: none; }
.crowded td, .crowded th { padding-inline: 4px; }
.mark { display: inline-block; width: 8px; text-align: left; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr));
         gap: 12px; }
.plots .card { margin: 0; font-size: 13px; }
.plots .card > svg { min-width: 0; }
td svg { display: block; }
</style>
)";

}  // namespace tilework::bench
