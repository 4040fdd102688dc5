#include "core/base/file_names.h"

#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

#include <filesystem>

namespace pupil {

QString portableName(const QString& text) {
    static const QRegularExpression forbidden(R"([\x00-\x1f<>:"/\\|?*]|^\.|[. ]$)");
    static const QRegularExpression device(
        R"(^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d\xb9\xb2\xb3]) *(\.|$))",
        QRegularExpression::CaseInsensitiveOption);
    constexpr int byteLimit = 230; // leaves room for a number within the usual 255
    QString name = QString(text).replace(forbidden, "_");
    // From the middle, which spares the extension.
    for (name = name.size() > byteLimit ? name.left(byteLimit / 2) + name.right(byteLimit / 2) : name;
         name.toUtf8().size() > byteLimit || !name.isValidUtf16();) {
        name.remove(name.size() / 2, 1);
    }
    return name.isEmpty() || name.contains(device) ? u'_' + name : name;
}

QString portablePath(const QString& path) {
    QStringList parts = path.split(u'/', Qt::SkipEmptyParts);
    parts.removeAll(".");
    std::ranges::transform(parts, parts.begin(), portableName);
    return parts.join(u'/');
}

bool isInside(const QString& path, const QString& folder) {
    const auto real = [](const QString& given) {
        std::error_code ignored;
        const auto resolved =
            std::filesystem::weakly_canonical(QFileInfo(given).filesystemAbsoluteFilePath(), ignored);
        return QDir::cleanPath(QFileInfo(resolved).filePath() + "/x").chopped(1);
    };
    return real(path).startsWith(real(folder));
}

QString UniqueNames::claim(const QString& path, bool hasExtension) {
    const int number = ++m_claims[path.normalized(QString::NormalizationForm_C).toCaseFolded()];
    if (number == 1) {
        return path;
    }
    const qsizetype dot = path.lastIndexOf(u'.');
    const qsizetype end = hasExtension && dot > path.lastIndexOf(u'/') ? dot : path.size();
    return claim(fill("%1 (%2)%3", path.first(end), number, path.sliced(end)), hasExtension);
}

} // namespace pupil
