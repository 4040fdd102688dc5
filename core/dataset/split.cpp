#include "core/dataset/split.h"

#include <QCryptographicHash>
#include <QtEndian>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pupil {

std::optional<SplitFolder> splitFolderOf(const QString& path) {
    static constexpr auto names = std::to_array<std::pair<QStringView, Split>>({{u"train", Split::Train},
                                                                                {u"training", Split::Train},
                                                                                {u"valid", Split::Valid},
                                                                                {u"val", Split::Valid},
                                                                                {u"validation", Split::Valid},
                                                                                {u"test", Split::Test},
                                                                                {u"testing", Split::Test}});
    for (qsizetype start = 0, end = path.indexOf(u'/'); end >= 0;
         start = end + 1, end = path.indexOf(u'/', start)) {
        const QStringView folder = QStringView(path).sliced(start, end - start);
        for (const auto& [name, split] : names) {
            if (folder.size() == name.size() && folder.compare(name, Qt::CaseInsensitive) == 0) {
                return SplitFolder{.split = split, .start = start};
            }
        }
    }
    return {};
}

bool hasSplitFolders(const QList<ScannedPicture>& pictures) {
    qsizetype training = 0;
    qsizetype heldOut = 0;
    for (const ScannedPicture& picture : pictures) {
        if (const auto folder = splitFolderOf(picture.path)) {
            ++(folder->split == Split::Train ? training : heldOut);
        }
    }
    return training > 0 && heldOut > 0 && 2 * (training + heldOut) > pictures.size();
}

QList<qsizetype> pickValidation(const QStringList& paths, const SplitRule& rule) {
    if (paths.size() < 2 || rule.validShare == 0) {
        return {};
    }
    const QByteArray seed = QByteArray::number(rule.seed) + ':';
    std::vector<std::pair<quint64, qsizetype>> ranks;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        // macOS spells accented names in decomposed form.
        const QByteArray key = seed + paths[i].normalized(QString::NormalizationForm_C).toUtf8();
        const QByteArray hash = QCryptographicHash::hash(key, QCryptographicHash::Sha256);
        ranks.emplace_back(qFromBigEndian<quint64>(hash.constData()), i);
    }
    const qsizetype count = std::clamp<qsizetype>(
        std::llround(rule.validShare * static_cast<double>(paths.size())), 1, paths.size() - 1);
    std::ranges::nth_element(ranks, ranks.begin() + count);
    QList<qsizetype> picked;
    for (qsizetype i = 0; i < count; ++i) {
        picked << ranks[i].second;
    }
    return picked;
}

} // namespace pupil
