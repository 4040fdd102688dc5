#include "core/dataset/label_rule.h"

#include "core/dataset/curation.h"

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

/// The pattern in a line of Python, such as r'(.+)_\d+' or pat = re.compile("(.+)_\\d+").
QString unquoted(const QString& pasted) {
    static const QRegularExpression literal(
        R"(^\s*(?:[\w.]+\s*[=(]\s*)*([rR]?)['"\x{2018}\x{201c}](.*\(.*)['"\x{2019}\x{201d}][\s),;]*$)");
    const QRegularExpressionMatch match = literal.match(pasted);
    if (!match.hasMatch()) {
        return pasted;
    }
    static const QRegularExpression doubled(R"((?<!\\)\\\\(?=[dDwWsS.]))");
    return match.capturedLength(1) > 0 ? match.captured(2) : match.captured(2).replace(doubled, "\\");
}

bool namesFolders(const QString& pattern) {
    static const QRegularExpression excluded(R"(\[\^[^\]]*\])");
    return portable(pattern).remove(excluded).contains(u'/');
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

QJsonObject toJson(const LabelRule& rule) {
    return {{"kind", keyOf(labelKindChoices, rule.kind)},
            {"level", rule.level},
            {"pattern", rule.pattern},
            {"delimiter", rule.delimiter},
            {"every_match", rule.everyMatch},
            {"literal", rule.isLiteral}};
}

LabelRule labelRuleFromJson(const QJsonValue& json) {
    return {.kind = valueOf(labelKindChoices, json["kind"].toString(), tr("labelling rule")),
            .level = json["level"].toInt(),
            .pattern = json["pattern"].toString(),
            .delimiter = json["delimiter"].toString(),
            .everyMatch = json["every_match"].toBool(),
            .isLiteral = json["literal"].toBool(true)};
}

Labeller::Labeller(LabelRule rule, const QString& root, std::optional<SplitFolders> splitFolders)
    : m_rule(std::move(rule)), m_prefix(withSlashes(root) + u'/'), m_splitFolders(std::move(splitFolders)) {
    if (m_rule.kind == LabelRule::Kind::NameRegex || m_rule.kind == LabelRule::Kind::PathRegex) {
        const QString pattern = m_rule.isLiteral ? m_rule.pattern : unquoted(m_rule.pattern);
        m_regex = compile(pattern);
        m_namesFolders = namesFolders(pattern);
    } else if (m_rule.level < 1) {
        throw Error(fill(tr("There is no folder level %1."), m_rule.level),
                    tr("Count from 1, which is a folder directly inside the opened one."));
    }
}

Labeller::Captures Labeller::captures(const QString& path) const {
    using Kind = LabelRule::Kind;
    const qsizetype skipped = path.startsWith(addedFolder) ? addedFolder.size() : 0;
    const QString slashed = withSlashes(skipped > 0 ? path.sliced(skipped) : path);
    Captures found;
    if (m_rule.kind == Kind::ParentFolder || m_rule.kind == Kind::FolderAtLevel) {
        if (const Capture named = folder(slashed); named.length > 0) {
            found << named;
        }
    } else if (m_rule.kind != Kind::None) {
        found = match(slashed);
        if (found.isEmpty()) {
            const QString lowered = withLowerCaseExtension(slashed);
            found = lowered != slashed && lowered.size() == slashed.size() ? match(lowered) : found;
        }
    }
    for (Capture& part : found) {
        part.start += skipped;
    }
    return found;
}

Capture Labeller::capture(const QString& path) const {
    return captures(path).value(0);
}

QString Labeller::text(const QString& path, Capture& first) const {
    const Captures found = captures(path);
    first = found.value(0);
    QString joined;
    joined.reserve(first.length + 1);
    for (const Capture& part : found) {
        joined += QStringView(path).sliced(part.start, part.length);
        joined += QChar::Null;
    }
    return joined;
}

QStringList Labeller::labelsIn(const QString& text) const {
    QStringList labels = labelAt(text, {.length = text.size()}).split(QChar::Null, Qt::SkipEmptyParts);
    if (!m_rule.delimiter.isEmpty()) {
        labels = labels.join(m_rule.delimiter).split(m_rule.delimiter);
        std::ranges::transform(labels, labels.begin(), [](const QString& part) { return part.trimmed(); });
    }
    return labels;
}

QString Labeller::labelAt(const QString& path, Capture capture) {
    return withSlashes(path.sliced(capture.start, capture.length)).normalized(QString::NormalizationForm_C);
}

Capture Labeller::folder(const QString& path) const {
    const auto splitFolder = m_splitFolders ? splitFolderOf(path, *m_splitFolders) : std::nullopt;
    Capture parent;
    int level = 1;
    for (qsizetype start = 0, end = path.indexOf(u'/'); end >= 0;
         start = end + 1, end = path.indexOf(u'/', start)) {
        const Capture here{.start = start, .length = end - start};
        const bool isClass = !(splitFolder && splitFolder->covers(start)) &&
                             (m_rule.isLiteral || !isContainer(QStringView(path).sliced(start, here.length)));
        if (m_rule.kind == LabelRule::Kind::FolderAtLevel && level++ == m_rule.level) {
            return isClass || m_rule.isLiteral ? here : Capture{};
        }
        parent = isClass ? here : parent;
    }
    return m_rule.kind == LabelRule::Kind::ParentFolder ? parent : Capture{};
}

Labeller::Captures Labeller::match(const QString& path) const {
    if (m_rule.kind == LabelRule::Kind::NameRegex) {
        const Captures found = matchName(path);
        return found.isEmpty() && m_namesFolders && !m_rule.isLiteral ? matchPath(path) : found;
    }
    const Captures found = matchPath(path);
    // With no separator in it, a pattern such as ^(.+)_\d+ is not meant to take the folders along.
    const bool strays = found.isEmpty() || labelAt(path, found.first()).contains(u'/');
    const Captures inName = strays && !m_namesFolders && !m_rule.isLiteral ? matchName(path) : Captures();
    return inName.isEmpty() ? found : inName;
}

Labeller::Captures Labeller::matchName(const QString& path) const {
    const qsizetype nameStart = path.lastIndexOf(u'/') + 1;
    Captures found = search(path.sliced(nameStart), 0);
    for (Capture& part : found) {
        part.start += nameStart;
    }
    return found;
}

Labeller::Captures Labeller::matchPath(const QString& path) const {
    // A pattern may mention the folders above the root, but the label must lie below it: where the
    // dataset is kept must not change its labels.
    const Captures found = search(path, 0);
    return found.isEmpty() ? search(m_prefix + path, m_prefix.size()) : found;
}

/// The labels that start at `from` or later, counted from there: the first one, unless all are wanted.
Labeller::Captures Labeller::search(const QString& text, qsizetype from) const {
    Captures parts;
    for (qsizetype offset = 0; offset <= (m_rule.everyMatch ? text.size() : from);) {
        const QRegularExpressionMatch found = m_regex.match(text, offset);
        if (!found.isValid()) {
            throw Error(fill(tr("The regex \"%1\" backtracks without end on \"%2\"."), m_rule.pattern, text),
                        tr("Avoid a repeat inside a repeat, such as (a+)+."));
        }
        if (!found.hasMatch()) {
            break;
        }
        offset = found.capturedStart() + 1;
        for (int group = 1; group <= found.lastCapturedIndex(); ++group) {
            if (found.capturedLength(group) == 0) {
                continue;
            }
            if (found.capturedStart(group) < from) {
                break;
            }
            parts.append({.start = found.capturedStart(group) - from, .length = found.capturedLength(group)});
            if (!m_rule.everyMatch) {
                return parts;
            }
            // From the label's end and not the match's, so that neighbouring labels can share a separator.
            offset = std::max(offset, found.capturedEnd(group));
        }
        offset += offset < text.size() && text[offset].isLowSurrogate() ? 1 : 0;
    }
    return parts;
}

} // namespace pupil
