#include "core/dataset/label_rule.h"

#include "core/dataset/split.h"

#include <utility>

namespace pupil {
namespace {

QString withSlashes(QString path) {
    return path.replace(u'\\', u'/');
}

/// Turns each backslash that a pattern matches literally into a slash. Escapes such as \d are left alone.
QString portable(const QString& pattern) {
    QString result;
    bool quoted = false; // between \Q and \E
    for (qsizetype i = 0; i < pattern.size(); ++i) {
        const QStringView pair = QStringView(pattern).mid(i, 2);
        if (pattern[i] != u'\\') {
            result += pattern[i];
        } else if (quoted && pair != u"\\E") {
            result += u'/';
        } else {
            quoted = pair == u"\\Q";
            result += pair == u"\\\\" ? QStringView(u"/") : pair;
            ++i;
        }
    }
    return result;
}

QRegularExpression compile(const QString& pattern) {
    constexpr auto options = QRegularExpression::UseUnicodePropertiesOption;
    const QRegularExpression typed(pattern, options);
    if (!typed.isValid()) {
        throw Error(fill(tr("The regex \"%1\" is not valid: %2, at character %3."), pattern,
                         typed.errorString(), typed.patternErrorOffset()),
                    tr("Correct it there. Folders are separated by / or \\\\, and a full stop is \\."));
    }
    if (typed.captureCount() == 0) {
        throw Error(fill(tr("The regex \"%1\" has no group."), pattern),
                    tr("Put round brackets around the label, as in ^(.+)_\\d+"));
    }
    return QRegularExpression("(*LIMIT_MATCH=1000000)" + portable(pattern), options);
}

QString withLowerCaseExtension(const QString& path) {
    const qsizetype dot = path.lastIndexOf(u'.');
    return dot > path.lastIndexOf(u'/') ? path.first(dot) + path.sliced(dot).toLower() : path;
}

} // namespace

Labeller::Labeller(LabelRule rule, const QString& root, bool splitFolders)
    : m_rule(std::move(rule)), m_prefix(withSlashes(root) + u'/'), m_splitFolders(splitFolders) {
    if (m_rule.kind == LabelRule::Kind::NameRegex || m_rule.kind == LabelRule::Kind::PathRegex) {
        m_regex = compile(m_rule.pattern);
    } else if (m_rule.level < 1) {
        throw Error(fill(tr("There is no folder level %1."), m_rule.level),
                    tr("Count from 1, which is a folder directly inside the opened one."));
    }
}

Capture Labeller::capture(const QString& path) const {
    const QString slashed = withSlashes(path);
    if (m_rule.kind == LabelRule::Kind::ParentFolder || m_rule.kind == LabelRule::Kind::FolderAtLevel) {
        return folder(slashed);
    }
    if (const Capture found = match(slashed); found.length > 0) {
        return found;
    }
    const QString lowered = withLowerCaseExtension(slashed);
    return lowered != slashed && lowered.size() == slashed.size() ? match(lowered) : Capture{};
}

QString Labeller::labelAt(const QString& path, Capture capture) {
    return withSlashes(path.sliced(capture.start, capture.length)).normalized(QString::NormalizationForm_C);
}

Capture Labeller::folder(const QString& path) const {
    const auto splitFolder = m_splitFolders ? splitFolderOf(path) : std::nullopt;
    Capture parent;
    int level = 1;
    for (qsizetype start = 0, end = path.indexOf(u'/'); end >= 0;
         start = end + 1, end = path.indexOf(u'/', start)) {
        const Capture here{.start = start, .length = end - start};
        if (m_rule.kind == LabelRule::Kind::FolderAtLevel && level++ == m_rule.level) {
            return here;
        }
        if (!splitFolder || splitFolder->start != start) {
            parent = here;
        }
    }
    return m_rule.kind == LabelRule::Kind::ParentFolder ? parent : Capture{};
}

Capture Labeller::match(const QString& path) const {
    if (m_rule.kind == LabelRule::Kind::NameRegex) {
        const qsizetype nameStart = path.lastIndexOf(u'/') + 1;
        const Capture found = search(path.sliced(nameStart), 0);
        return found.length > 0 ? Capture{.start = found.start + nameStart, .length = found.length}
                                : Capture{};
    }
    // A pattern may mention the folders above the root, but the label must lie below it: where the
    // dataset is kept must not change its labels.
    const Capture found = search(path, 0);
    return found.length > 0 ? found : search(m_prefix + path, m_prefix.size());
}

/// The first match whose label starts at `from` or later, counted from there.
Capture Labeller::search(const QString& text, qsizetype from) const {
    for (qsizetype offset = 0; offset <= from;) {
        const QRegularExpressionMatch found = m_regex.match(text, offset);
        if (!found.isValid()) {
            throw Error(fill(tr("The regex \"%1\" backtracks without end on \"%2\"."), m_rule.pattern, text),
                        tr("Avoid a repeat inside a repeat, such as (a+)+."));
        }
        if (!found.hasMatch()) {
            break;
        }
        for (int group = 1; group <= found.lastCapturedIndex(); ++group) {
            if (found.capturedLength(group) > 0) {
                if (found.capturedStart(group) < from) {
                    break;
                }
                return {.start = found.capturedStart(group) - from, .length = found.capturedLength(group)};
            }
        }
        offset = found.capturedStart() + 1;
        if (offset < text.size() && text[offset].isLowSurrogate()) {
            ++offset;
        }
    }
    return {};
}

} // namespace pupil
