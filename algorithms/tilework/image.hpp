// Image pipelines: the engine and every operator.
#pragma once

#include <tilework/image/apply.hpp>
#include <tilework/image/histogram.hpp>
#include <tilework/image/integral.hpp>
#include <tilework/image/label.hpp>
#include <tilework/image/operators/box.hpp>
#include <tilework/image/operators/canny.hpp>
#include <tilework/image/operators/colour.hpp>
#include <tilework/image/operators/correlation.hpp>
#include <tilework/image/operators/derivatives.hpp>
#include <tilework/image/operators/diffusion.hpp>
#include <tilework/image/operators/equalize.hpp>
#include <tilework/image/operators/gaussian.hpp>
#include <tilework/image/operators/grey.hpp>
#include <tilework/image/operators/harris.hpp>
#include <tilework/image/operators/median.hpp>
#include <tilework/image/operators/morphology.hpp>
#include <tilework/image/operators/otsu.hpp>
#include <tilework/image/operators/pointwise.hpp>
#include <tilework/image/operators/resize.hpp>
#include <tilework/image/regions.hpp>
#include <tilework/image/statistics.hpp>
#include <tilework/image/windows.hpp>
