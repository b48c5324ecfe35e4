// The one file that includes Boost.Beast.
#include "supervisor/greeting/upgrade.h"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/detail/hybi13.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "ipc/crypto/secrets.h"
#include "ipc/protocol.h"
#include "ipc/text.h"

namespace bsk {
namespace {

namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;

constexpr std::string_view kExtensionScheme = "chrome-extension://";
constexpr std::size_t kExtensionIdSize = 32;
constexpr std::size_t kKeyBytes = 16;

// A page cannot choose its Origin, so this keeps every web page out.
bool is_extension_origin(std::string_view origin) {
  return origin.size() == kExtensionScheme.size() + kExtensionIdSize && origin.starts_with(kExtensionScheme) &&
         origin.find_first_not_of("abcdefghijklmnop", kExtensionScheme.size()) == std::string_view::npos;
}

UpgradeAnswer refuse(std::string_view status, std::string_view why, std::string_view cause) {
  return {cat("HTTP/1.1 ", status, "\r\nconnection: close\r\ncontent-type: text/plain\r\ncontent-length: ",
              why.size() + 1, "\r\n\r\n", why, '\n'),
          false, cause};
}

}  // namespace

UpgradeAnswer answer_upgrade(std::string_view head) {
  http::request_parser<http::empty_body> parser;
  parser.header_limit(static_cast<std::uint32_t>(head.size()));
  boost::beast::error_code failure;
  parser.put(boost::asio::const_buffer(head.data(), head.size()), failure);
  if (failure || !parser.is_header_done())
    return refuse("400 Bad Request", "The request is not valid HTTP.", "malformed");

  const auto& request = parser.get();
  // Chromium holds back WebSockets after repeated failures, so a waiting extension asks this instead.
  if (!websocket::is_upgrade(request) && request.target() == "/health")
    return {"HTTP/1.1 204 No Content\r\nconnection: close\r\n\r\n"};
  if (!websocket::is_upgrade(request))
    return refuse("404 Not Found", "This is a bsk gateway. It serves no pages.", "not_websocket");
  if (request.count(http::field::origin) != 1 || !is_extension_origin(request[http::field::origin]))
    return refuse("403 Forbidden", "Only a browser extension may connect.", "bad_origin");
  const std::string_view key = request[http::field::sec_websocket_key];
  if (request[http::field::sec_websocket_version] != "13" || from_base64(key).value_or("").size() != kKeyBytes ||
      !parser.is_done())
    return refuse("400 Bad Request", "The request is not a WebSocket handshake of version 13.", "malformed");

  websocket::detail::sec_ws_accept_type accept;
  websocket::detail::make_sec_ws_accept(accept, key);
  return {cat("HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\nconnection: Upgrade\r\nsec-websocket-accept: ",
              std::string_view{accept.data(), accept.size()}, "\r\nx-bsk-server: ", kServerName, "\r\n\r\n"),
          true};
}

}  // namespace bsk
