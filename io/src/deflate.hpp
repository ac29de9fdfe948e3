// Compresses bytes through zlib, as fast as it goes.
#pragma once

#include <zlib.h>

#include <memory>
#include <new>
#include <string>
#include <string_view>

namespace tilework::io::detail {

/// `window` chooses the wrapper too, as in deflateInit2. After a `last_flush` of Z_SYNC_FLUSH, the
/// result of another call may follow in the same stream.
inline std::string deflated(std::string_view bytes, int window, int strategy, int last_flush) {
  constexpr std::size_t block_bytes = 1 << 16;  // zlib's counts have only 32 bits.
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window, 8, strategy) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  std::string packed;
  for (bool is_done = false; !is_done;) {
    const std::string_view block = bytes.substr(stream.total_in, block_bytes);
    packed.resize(stream.total_out + block_bytes);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(block.data()));
    stream.avail_in = static_cast<uInt>(block.size());
    stream.next_out = reinterpret_cast<Bytef*>(&packed[stream.total_out]);
    stream.avail_out = block_bytes;
    deflate(&stream, block.empty() ? last_flush : Z_NO_FLUSH);
    is_done = block.empty() && stream.avail_out != 0;
  }
  return packed.substr(0, stream.total_out);
}

/// The bytes of a gzip file that holds `text`.
inline std::string gzip(std::string_view text) {
  return deflated(text, 16 + MAX_WBITS, Z_DEFAULT_STRATEGY, Z_FINISH);
}

}  // namespace tilework::io::detail
