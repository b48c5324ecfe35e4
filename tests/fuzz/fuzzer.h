// Each target defines try_input. This is the only file of a target that knows libFuzzer.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "tests/unit/support.h"

namespace bsk {

void try_input(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace bsk

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const bool kStarted = bsk::start_crypto();
  bsk::require(kStarted);
  if (size > 0) bsk::try_input({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
