// The containers: Buffer, Buffer2D, Image and Vector.
#pragma once

#include <tilework/containers/buffer.hpp>
#include <tilework/containers/buffer2d.hpp>
#include <tilework/containers/image.hpp>
#include <tilework/containers/vector.hpp>
