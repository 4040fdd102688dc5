#include "core/nn/architecture.h"

#include <ranges>

// Declares the function of a file in families/, and calls it.
#define PUPIL_FAMILY(function)                                                                               \
    [] {                                                                                                     \
        extern BackboneFamily function; /* NOLINT(bugprone-macro-parentheses) */                             \
        return function();                                                                                   \
    }()

namespace pupil {

std::span<const Backbone> backbones() {
    static const std::array families{
        PUPIL_FAMILY(resNets),
        PUPIL_FAMILY(mobileNets),
        PUPIL_FAMILY(convNexts),
        PUPIL_FAMILY(transformers),
    };
    static const auto all = families | std::views::join | std::ranges::to<std::vector>();
    return all;
}

const Backbone& backboneNamed(const QString& key) {
    QStringList keys;
    for (const Backbone& backbone : backbones()) {
        if (plainName(key) == plainName(backbone.key) || plainName(key) == plainName(backbone.timmName)) {
            return backbone;
        }
        keys << backbone.key;
    }
    throw Error(fill(tr("\"%1\" is not a known model."), key), fill(tr("Choose from %1."), keys.join(", ")));
}

QString sizeText(const Backbone& backbone) {
    const double millions = static_cast<double>(backbone.parameters) / 1e6;
    return fill(tr("%1 million weights, %2 MB"), qRound(millions), qRound(4 * millions));
}

Error unfitForXla() {
    return {tr("Pupil can give an XLA device only a ResNet."), tr("Choose one, or another device."),
            Error::Kind::Unsupported};
}

void requireLargeEnough(int size, const Backbone& backbone) {
    if (size < backbone.leastSize) {
        throw Error(fill(tr("Images of %1 x %1 are too small for a %2."), size, backbone.title),
                    fill(tr("Choose a size of at least %1, or another model."), backbone.leastSize),
                    Error::Kind::Mismatch);
    }
}

} // namespace pupil
