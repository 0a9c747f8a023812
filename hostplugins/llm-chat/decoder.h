#pragma once

#include "host/llm/wire.h"

namespace graft::chat {

/// In a reasoning block's `replay`.
struct ReasoningReplay
{
    /// The name under which the server sent the text. Mistral's is "content", of which it is a part.
    std::string field = "reasoning_content";
    /// OpenRouter's `reasoning_details`.
    Json details;
    /// Of Mistral's part.
    std::string signature;
};

std::unique_ptr<Decoder> makeDecoder(ReplyBuilder &reply);

} // namespace graft::chat
