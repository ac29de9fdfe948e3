// What OpenCV's peers share: their registration, and a problem's images as Mats.
#pragma once

#include <deque>
#include <opencv2/imgproc.hpp>

#include "opencv_settings.hpp"
#include "problems.hpp"

namespace tilework::bench::images {

/// `call` with the OpenCV that was loaded, as text that lasts as long as the program.
inline const char* with_opencv_version(const char* call) {
  static std::deque<std::string> texts;
  const std::string ipp = cv::ipp::useIPP() ? " with IPP" : "";
  return texts.emplace_back(call + (" (OpenCV " + cv::getVersionString() + ipp + ")")).c_str();
}

/// Adds the peer "opencv" to a workload. An OpenCV on OpenMP shares Kokkos' threads, which would
/// sleep between its calls in the launch for peers with threads of their own.
template <template <class, class> class Problem, class... Types, class Body>
auto opencv_peer(const char* name, const char* call, Body body) {
  Workload<Problem, Types...> workload(name);
  const char* text = with_opencv_version(call);
  return opencv_uses_openmp() ? workload.template peer<On::cpu>("opencv", text, body)
                              : workload.threaded_peer("opencv", text, body);
}

template <class Exec, class P>
cv::Mat mat_of(const Frame<Exec, P>& frame) {
  return cv::Mat(frame.height(), frame.width(),
                 CV_MAKETYPE(cv::DataType<typename P::Scalar>::depth, P::channels), frame.data(),
                 frame.pitch());
}

/// `call(in, out)` on the problem's own images.
template <class Problem, class Call>
OpenCvCall bound_to_mats(Problem& p, Call call) {
  return [call, in = mat_of(p.in), out = mat_of(p.out)]() mutable { call(in, out); };
}

/// Times `call(in, out)` on as many threads as ours.
template <class Problem, class Call>
Prepared on_mats(Problem& p, Call call, const std::function<std::string()>& check = nullptr) {
  return {.run = fastest_in_opencv({bound_to_mats(p, call)}, p.given.threads), .check = check};
}

}  // namespace tilework::bench::images
