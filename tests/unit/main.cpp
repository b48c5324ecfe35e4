#include <gtest/gtest.h>

#include "ipc/crypto/secrets.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return bsk::start_crypto() ? RUN_ALL_TESTS() : 1;
}
