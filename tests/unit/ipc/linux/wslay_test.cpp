// Checks the WebSocket codec against wslay, an independent implementation.
#include <gtest/gtest.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <random>

#include "ipc/wire/codec.h"

namespace bsk {
namespace {

// wslay as a client whose socket is our codec's two queues.
struct Client {
  Codec server;
  std::mt19937 random{7};
  wslay_frame_context_ptr context = nullptr;

  static Client& of(void* self) { return *static_cast<Client*>(self); }

  Client() {
    server.use_websocket();
    const wslay_frame_callbacks callbacks{[](const std::uint8_t* bytes, std::size_t size, int, void* self) {
                                            of(self).server.input.tail().append(bytes, bytes + size);
                                            return static_cast<ssize_t>(size);
                                          },
                                          [](std::uint8_t* into, std::size_t size, int, void* self) {
                                            ByteQueue& output = of(self).server.output;
                                            const std::string part = output.take(std::min(size, output.size()));
                                            std::ranges::copy(part, into);
                                            return static_cast<ssize_t>(part.size());
                                          },
                                          [](std::uint8_t* mask, std::size_t size, void* self) {
                                            std::generate_n(mask, size, std::ref(of(self).random));
                                            return 0;
                                          }};
    wslay_frame_context_init(&context, &callbacks, this);
  }
  ~Client() { wslay_frame_context_free(context); }

  void send(std::uint8_t opcode, bool final, std::string_view text) const {
    wslay_frame_iocb frame{final,      0, opcode, text.size(), 1, reinterpret_cast<const std::uint8_t*>(text.data()),
                           text.size()};
    ASSERT_EQ(wslay_frame_send(context, &frame), static_cast<ssize_t>(text.size()));
  }

  [[nodiscard]] std::string receive() const {
    std::string text;
    wslay_frame_iocb frame{};
    do {
      if (wslay_frame_recv(context, &frame) < 0 || frame.opcode != WSLAY_TEXT_FRAME || frame.fin == 0) return "refused";
      text.append(frame.data, frame.data + frame.data_length);
    } while (text.size() < frame.payload_length);
    return text;
  }
};

TEST(Wslay, AgreesOnEverySizeOfHeadInBothDirections) {
  Client client;
  for (const std::size_t size : {1, 7, 8, 9, 125, 126, 127, 65535, 65536, 200'001}) {
    std::string text(size, '\0');
    std::ranges::generate(text, [&] { return static_cast<char>('a' + client.random() % 26); });

    const std::size_t cut = client.random() % size;
    client.send(WSLAY_TEXT_FRAME, true, text);
    client.send(WSLAY_TEXT_FRAME, false, text.substr(0, cut));
    client.send(WSLAY_CONTINUATION_FRAME, true, text.substr(cut));
    // In odd pieces, so that the mask is taken up at every phase.
    const std::string wire = client.server.input.take(client.server.input.size());
    int whole = 0;
    for (std::size_t at = 0; at < wire.size(); at += 13) {
      client.server.input.tail() += wire.substr(at, 13);
      while (const auto message = *client.server.next(1 << 20)) whole += static_cast<int>(*message == text);
    }
    EXPECT_EQ(whole, 2) << size;

    client.server.send(text);
    EXPECT_TRUE(client.receive() == text) << size;
  }
}

}  // namespace
}  // namespace bsk
