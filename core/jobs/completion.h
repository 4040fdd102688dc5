#pragma once

#include "core/base/error.h"
#include "core/jobs/job.h"

namespace pupil {

/// Runs `work`, and returns what is left for its owner's thread to do: what `work` returned, nothing if it
/// was cancelled, or to call `failed` with the message.
[[nodiscard]] std::function<void()> completionOf(const auto& work, const auto& failed) {
    try {
        return work();
    } catch (const Cancelled&) {
        return [] {};
    } catch (const std::exception&) {
        return [failed, message = currentError().message()] { failed(message); };
    }
}

} // namespace pupil
