#include "cli/output/progress.h"
#include "cli/tools/tools.h"
#include "ipc/crypto/secrets.h"

namespace bsk::cli {
namespace {

constexpr std::size_t kMostFiles = 20;
constexpr std::int64_t kLargestUpload = 512 << 20;
constexpr std::size_t kChunkBytes = 512 << 10;

struct Source {
  File file;
  std::string name;
  std::int64_t size;
};

// All are opened and measured first, so that a bad one costs no transfer.
Result<std::vector<Source>> open_sources(const Json::Array& paths) {
  if (paths.size() > kMostFiles)
    return Error{Code::invalid_params, cat("an upload takes ", kMostFiles, " files at most")};
  std::vector<Source> sources;
  std::int64_t total = 0;
  for (const Json& given : paths) {
    const std::filesystem::path path = given.text();
    std::error_code failure;
    const auto size = static_cast<std::int64_t>(file_size(path, failure));
    if (failure)
      return Error{Code::local, cat("cannot upload ", path.string(), ": ", failure.message()),
                   "give --file a plain file"};
    total += size;
    if (total > kLargestUpload)
      return Error{Code::invalid_params, cat(path.string(), " takes the upload past ", size_text(kLargestUpload)),
                   "send smaller files, or fewer at once"};
    auto file = open_to_read(path);
    if (!file) return file.error();
    sources.push_back({std::move(*file), path.filename().string(), size});
  }
  return sources;
}

Outcome send_content(Invocation& call, const Source& source, const Json& id) {
  const Progress progress(source.name);
  for (std::int64_t offset = 0;;) {
    progress.reach(offset, source.size);
    const auto bytes = read_some(source.file, kChunkBytes);
    if (!bytes) return Error{Code::local, cat(source.name, ": ", bytes.error().message)};
    if (bytes->empty() ? offset != source.size : offset + std::ssize(*bytes) > source.size)
      return Error{Code::local, cat(source.name, " changed while it was being read"), "try again once it is complete"};
    if (bytes->empty()) return call_tool(call, "transfer.finish", Json::object({{"transfer_id", id}}));
    const Json chunk = Json::object({{"transfer_id", id}, {"offset", offset}, {"data_base64", to_base64(*bytes)}});
    if (auto sent = call_tool(call, "transfer.chunk", chunk); !sent) return sent;
    offset += std::ssize(*bytes);
  }
}

// Adds each transfer to `files` as it begins.
Outcome stage_and_upload(Invocation& call, const std::vector<Source>& sources, Json& files) {
  for (const Source& source : sources) {
    auto begun = call_tool(call, "transfer.begin", Json::object({{"name", source.name}, {"byte_size", source.size}}));
    if (!begun) return begun;
    const Json& id = (*begun)["transfer_id"];
    files.push(Json::object({{"transfer_id", id}, {"name", source.name}}));
    if (auto sent = send_content(call, source, id); !sent) return sent;
  }
  call.args.set("files", files);
  return run_tool(call);
}

}  // namespace

Outcome run_upload(Invocation& call) {
  const auto sources = open_sources(call.args["file"].items());
  if (!sources) return sources.error();
  Json files;
  auto outcome = stage_and_upload(call, *sources, files);
  for (const Json& file : files.items())
    if (!release_staged(call, "transfer.release", file)) break;
  return outcome;
}

}  // namespace bsk::cli
