#include "core/labels/masks/mask_pairs.h"

#include "core/dataset/layouts/pairing.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace pupil {
namespace {

QString foldedStem(const QString& path) {
    return QFileInfo(path).completeBaseName().normalized(QString::NormalizationForm_C).toLower();
}

/// What its image may be called, the likeliest first. A file for one object may lie in a folder with that
/// name.
QStringList namesBehind(const QString& mask) {
    static const QRegularExpression lastWord(R"([-_. ][^-_. ]+$)");
    static const QRegularExpression firstWord(R"(^[a-z]+[-_. ]?)");
    static const QRegularExpression kind("mask|label|annotation|gt");
    const QString stem = foldedStem(mask);
    QStringList names{stem};
    while (names.last().contains(lastWord)) {
        names << QString(names.last()).remove(lastWord);
    }
    return names << QString(stem).replace(kind, "image") << QString(stem).replace(kind, "img")
                 << QString(stem).remove(firstWord) << mask.section(u'/', -2, -2).toLower();
}

qsizetype foldersShared(const QString& mask, const QString& image) {
    return std::ranges::count_if(image.toLower().split(u'/').mid(0, image.count(u'/')),
                                 [&](const QString& folder) {
                                     return mask.section(u'/', 0, -2).contains(folder, Qt::CaseInsensitive);
                                 });
}

} // namespace

QList<MaskPair> maskPairsIn(const Scan& scan, Job& job) {
    // A mask of one object may have only the folder above its own in common with its image.
    const auto homeOf = [&](int id) { return scan.images[id].path.section(u'/', 0, -3); };
    QMultiHash<QString, int> byHome;
    for (int id = 0; id < scan.images.size(); ++id) {
        if (!scan.images[id].isMask && !scan.images[id].missing) {
            byHome.insert(homeOf(id), id);
        }
    }
    QMap<int, MaskPair> pairs;
    for (const FileFamily& family : familiesIn(scan.images, job)) {
        for (const FileFamily::Member& member : family.members) {
            const ScannedImage& mask = scan.images[member.id];
            if (mask.isMask && !mask.missing && family.word != FileFamily::Word::Other) {
                const auto [first, end] = byHome.equal_range(homeOf(member.id));
                const bool isOnlyImage = first != end && std::next(first) == end;
                pairs[member.id] = {.file = scan.root + u'/' + mask.path,
                                    .image = isOnlyImage ? *first : member.partner};
            }
        }
    }
    return pairs.values();
}

QList<MaskPair> maskPairsOf(const QString& folder, const QStringList& masks, const QList<Item>& items) {
    QHash<QString, QList<const Item*>> byName;
    for (const Item& item : items) {
        byName[foldedStem(item.path)] << &item;
    }
    QList<MaskPair> pairs;
    for (const QString& mask : masks) {
        const QStringList names = namesBehind(mask);
        const auto name =
            std::ranges::find_if(names, [&](const QString& own) { return byName.contains(own); });
        MaskPair& pair = pairs.emplace_back(folder + u'/' + mask);
        qsizetype most = -1;
        for (const Item* item : name == names.end() ? QList<const Item*>() : byName[*name]) {
            if (const qsizetype shared = foldersShared(mask, item->path); shared >= most) {
                pair.image = shared > most ? item->id : -1;
                most = shared;
            }
        }
    }
    return pairs;
}

} // namespace pupil
