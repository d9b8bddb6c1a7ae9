#pragma once

#include <boost/locale/encoding_utf.hpp>

#include <string>

namespace throng::migration {

/// 0.1 stored minds' and objects' files as they were saved, and also read UTF-16. Returns any other
/// bytes as they are.
inline std::string utf16_to_utf8(std::string bytes) {
  const std::size_t low = bytes.starts_with("\xFE\xFF") ? 1 : 0;
  if (low == 0 && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + low]) |
                                   static_cast<unsigned char>(bytes[at + 1 - low]) << 8);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace throng::migration
