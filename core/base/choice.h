#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace pupil {

/// One row of the table that names an enum's values for flags, JSON and the window.
template <class Value>
struct Choice {
    Value value;
    const char* key;   ///< In flags and files: never changes.
    const char* title; ///< For people; pass it through tr().
};

[[nodiscard]] QString keyOf(const auto& choices, const auto& value) {
    return std::ranges::find_if(choices, [&](const auto& choice) { return choice.value == value; })->key;
}

[[nodiscard]] QString titleOf(const auto& choices, const auto& value) {
    return tr(
        std::ranges::find_if(choices, [&](const auto& choice) { return choice.value == value; })->title);
}

/// Throws an Error that names the setting and lists what it accepts.
[[nodiscard]] auto valueOf(const auto& choices, const QString& key, const QString& setting) {
    QStringList keys;
    for (const auto& choice : choices) {
        if (key.compare(choice.key, Qt::CaseInsensitive) == 0) {
            return choice.value;
        }
        keys << choice.key;
    }
    throw Error(fill(tr("\"%1\" is not a known %2."), key, setting),
                fill(tr("Choose from %1."), keys.join(", ")));
}

} // namespace pupil
