#include "core/models/architecture.h"

// Declares the function of a file in families/, and calls it.
#define PUPIL_FAMILY(function)                                                                               \
    [] {                                                                                                     \
        extern BackboneFamily function; /* NOLINT(bugprone-macro-parentheses) */                             \
        return function();                                                                                   \
    }()

namespace pupil {

std::span<const Backbone> backbones() {
    static const std::vector<Backbone> all = [] {
        std::vector<Backbone> members;
        for (const std::vector<Backbone>& family : {
                 PUPIL_FAMILY(resNets),
                 PUPIL_FAMILY(mobileNets),
                 PUPIL_FAMILY(convNexts),
                 PUPIL_FAMILY(transformers),
             }) {
            members.insert(members.end(), family.begin(), family.end());
        }
        return members;
    }();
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
    return {tr("Pupil can give an XLA device only a ResNet."), tr("Choose one, or another device.")};
}

void requireLargeEnough(int size, const Backbone& backbone) {
    if (size < backbone.leastSize) {
        throw Error(fill(tr("Pictures of %1 x %1 are too small for a %2."), size, backbone.title),
                    fill(tr("Choose a size of at least %1, or another model."), backbone.leastSize));
    }
}

} // namespace pupil
