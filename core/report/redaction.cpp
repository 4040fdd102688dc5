#include "core/report/redaction.h"

#include <QRegularExpression>

namespace pupil {
namespace {

constexpr QStringView omission = u"…";

QString withoutQuotedNames(const QString& text, const QStringList& classes) {
    QStringList parts = text.split(u'"');
    bool isPaired = parts.size() % 2 == 1;
    for (qsizetype i = 1; isPaired && i < parts.size(); i += 2) {
        static const QRegularExpression opening(R"((^|[ (])\z)");
        static const QRegularExpression closing(R"(^([ .,;:)]|\z))");
        isPaired = parts[i - 1].contains(opening) && parts[i + 1].contains(closing);
        const bool isOperator = parts[i].startsWith(u"aten::");
        parts[i] = isOperator || classes.contains(parts[i]) ? parts[i] : omission.toString();
    }
    // Where a name has quotes of its own, it cannot be told where it ends.
    return isPaired ? parts.join(u'"') : parts.first() + u'"' + omission + u'"' + parts.last();
}

} // namespace

QString withoutAbsolutePaths(QString text, FileNames names) {
    // A path may hold spaces and full stops, so it is taken to reach the last separator.
    static const QRegularExpression absolute(
        R"((?<![^\s"'(\[=:])(?:~?/|[A-Za-z]:[/\\]|\\\\)(?=\S)(?:[^"]*[/\\])?[^"]*?(?=: | \(|\)?\.?\z|"))");
    for (qsizetype from = 0;;) {
        const QRegularExpressionMatch match = absolute.match(text, from);
        if (!match.hasMatch()) {
            return text;
        }
        const QString rest = names == FileNames::Shown ? lastPartOf(match.captured()) : omission.toString();
        text.replace(match.capturedStart(), match.capturedLength(), rest);
        from = match.capturedStart() + rest.size();
    }
}

QString redacted(const QString& message, FileNames names, const QStringList& classes) {
    if (names == FileNames::Shown) {
        return withoutAbsolutePaths(message, names);
    }
    static const QRegularExpression fileOfError(R"(^(?:[^\s":]+|[^"]*?(?:[/\\].*?|\.\w+)): )");
    return withoutAbsolutePaths(withoutQuotedNames(QString(message).remove(fileOfError), classes), names);
}

QString lastPartOf(const QString& path) {
    static const QRegularExpression separator(R"([/\\])");
    return path.section(separator, -1, -1, QString::SectionSkipEmpty);
}

} // namespace pupil
