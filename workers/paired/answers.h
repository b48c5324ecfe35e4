// A tool's outcome as a paired agent reads it. Whatever a page could have influenced is inside the envelope.
#pragma once

#include "ipc/calls/caller.h"
#include "ipc/http/response.h"

namespace bsk {

// For what the worker refused by itself, in words of its own.
HttpResponse http_refusal(const Error& error);
HttpResponse http_answer(std::string_view command, const Caller& caller, const Outcome& outcome);

}  // namespace bsk
