#include "core/labels/file_roles.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace pupil {

std::optional<NamedSplit> splitAmongWords(const QString& name) {
    static const QRegularExpression word(R"(\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+)");
    static const QRegularExpression splitWord("^(?:(train(?:ing|val)?)|(val(?:id(?:ation)?)?|dev)|(test(?:"
                                              "ing)?))(?:list|set|labels?|data|images)?$");
    static const QRegularExpression both("(train)[ _-]?val(?:id)?(?![a-z]|[ _-]?test)",
                                         QRegularExpression::CaseInsensitiveOption);
    std::optional<Split> split;
    QString rest;
    for (const QRegularExpressionMatch& found : word.globalMatch(QString(name).replace(both, "\\1"))) {
        const QString text = found.captured().toLower();
        if (const QRegularExpressionMatch match = splitWord.match(text); !match.hasMatch()) {
            rest += text;
        } else if (std::exchange(split, static_cast<Split>(match.lastCapturedIndex() - 1))) {
            return {};
        }
    }
    return split.transform([&](Split named) { return NamedSplit{.split = named, .rest = rest}; });
}

bool soundsLikeLabels(const QString& stem) {
    static const QRegularExpression words("label|class|annot|truth|target|tags|attr|^gt|gt$");
    const auto named = splitAmongWords(stem);
    return plainName(stem).contains(words) || (named && named->rest.isEmpty());
}

bool isSubmission(const QString& stem) {
    static const QRegularExpression words("submission|^samplesub|^submit");
    return plainName(stem).contains(words);
}

} // namespace pupil
