#include "core/dataset/layouts/pairing.h"

#include "core/dataset/split.h"

#include <QRegularExpression>

namespace pupil {
namespace {

constexpr const char* maskPattern =
    "(?:train|val|test)?(?:masks?|annot(?:ations?)?|labels?)(?:ids?)?|ground.?truths?|gt(?:fine|coarse)?|"
    "anno?s?|"
    "seg(?:s|m|maps?|mentations?)?|trimaps?|mattes?|manual|instance(?:s|ids)?|targets?|lbls?";
constexpr const char* otherPattern =
    "depths?|disparity|overlays?|thumb(?:nail)?s?|previews?|heat.?maps?|flows?|vi[sz]";
constexpr const char* imagePattern =
    "images?|imgs?|input|raw|rgb|sat|orig(?:inal)?|leftimg8bit|training|test";

QRegularExpression wholeWords(const QString& pattern) {
    return QRegularExpression(fill("(?<![a-z])(?:%1)(?![a-z])", pattern));
}

/// In lower case, with the words of SegmentationClass parted.
QString wordsOf(QString name) {
    static const QRegularExpression hump(R"((?<=[a-z]{2})(?=[A-Z]))");
    return (name.isLower() ? name : name.replace(hump, "_")).toLower();
}

FileFamily::Word wordIn(const QString& words) {
    static const QRegularExpression mask = wholeWords(maskPattern);
    static const QRegularExpression other = wholeWords(otherPattern);
    if (words.contains(mask)) {
        return FileFamily::Word::Mask;
    }
    return words.contains(other) ? FileFamily::Word::Other : FileFamily::Word::None;
}

/// What the names of an image and its companion have in common: 12 for img_12 and 12_mask_2.
QString coreOf(QString words) {
    static const QRegularExpression marks(
        fill(R"((?<=\d|\))[ _.-]*(?:cp_)?(?:%1|%2)(?![a-z]).*|(?<![a-z])(?:%1|%2|%3)(?![a-z])|[ _.-])",
             maskPattern, otherPattern, imagePattern));
    return words.remove(marks);
}

struct FileName {
    QString folder;
    QString stem; ///< As words.
    QString extension;
    QString core;
    FileFamily::Word word = FileFamily::Word::None; ///< In the stem.

    explicit FileName(const QString& path) : folder(path.left(path.lastIndexOf(u'/') + 1)) {
        const qsizetype dot = std::max(folder.size(), path.lastIndexOf(u'.'));
        stem = wordsOf(path.sliced(folder.size(), dot - folder.size()));
        extension = path.sliced(dot).toLower();
        core = coreOf(stem);
        word = wordIn(stem);
    }

    /// Such as the L of 0001_L.
    [[nodiscard]] QString suffix() const {
        static const QRegularExpression last(R"([ _.-]\d*[a-z]+\d?$)");
        return last.match(stem).captured();
    }
};

class Pairer {
public:
    Pairer(const QList<ScannedImage>& images, Job& job) : m_images(images) {
        for (int id = 0; id < images.size(); ++id) {
            job.yield();
            const FileName& name = m_names.emplace_back(images[id].path);
            if (!m_folderWords.contains(name.folder)) {
                m_folderWords[name.folder] = wordIn(wordsOf(name.folder));
            }
            // A few of each name are enough, where a thousand classes all count from 1.
            for (const QString& key : {name.core, name.folder + u'/' + name.core}) {
                if (QList<int>& same = m_byCore[key]; same.size() < 6) {
                    same << id;
                }
            }
        }
    }

    [[nodiscard]] QList<FileFamily> families(Job& job) const {
        QMap<QString, FileFamily> all;
        for (int id = 0; id < m_names.size(); ++id) {
            job.yield();
            const FileName& name = m_names[id];
            FileFamily::Member member = pair(id, name.core);
            const QString suffix = name.suffix();
            const FileFamily::Member shorter = member.isClose || suffix.isEmpty()
                                                   ? FileFamily::Member()
                                                   : pair(id, coreOf(name.stem.chopped(suffix.size())));
            member = shorter.partner >= 0 ? shorter : member;
            // A suffix that many files share marks a kind of file, and one that has a partner does too.
            const QString mark =
                shorter.partner >= 0 || name.word != FileFamily::Word::None ? suffix : QString();
            FileFamily& family =
                all[fill("%1/%2/%3/%4", name.folder, static_cast<int>(name.word), mark, name.extension)];
            family.word = name.word == FileFamily::Word::None ? m_folderWords[name.folder] : name.word;
            family.members << member;
        }
        all.removeIf([](const auto& entry) {
            const FileFamily& family = entry.value();
            return family.word != FileFamily::Word::Mask &&
                   2 * std::ranges::count(family.members, -1, &FileFamily::Member::partner) >=
                       family.members.size();
        });
        return all.values();
    }

private:
    [[nodiscard]] FileFamily::Member pair(int id, const QString& core) const {
        FileFamily::Member member{.id = id};
        const FileName& name = m_names[id];
        for (const QString& key : {name.folder + u'/' + core, core}) {
            for (const int other : m_byCore.value(key)) {
                if (other != id && !member.isClose && couldBePartner(id, other) &&
                    (!member.isLikely || areClose(name, m_names[other]))) {
                    member = {.id = id,
                              .partner = other,
                              .isClose = areClose(name, m_names[other]),
                              .isLikely = areLikely(name, m_names[other])};
                }
            }
        }
        return member;
    }

    /// A partner is less marked than its companion. With no word for it, a companion has its image's size.
    [[nodiscard]] bool couldBePartner(int id, int other) const {
        const auto marksOf = [this](const FileName& name) {
            return std::pair(name.word != FileFamily::Word::None,
                             m_folderWords[name.folder] != FileFamily::Word::None);
        };
        const auto own = marksOf(m_names[id]);
        const auto others = marksOf(m_names[other]);
        return own > others || (own == others && m_images[id].size == m_images[other].size);
    }

    [[nodiscard]] static bool areClose(const FileName& name, const FileName& partner) {
        static const QRegularExpression ofImages = wholeWords(imagePattern + QString("|jpegimages|colou?r"));
        const QStringList own = name.folder.split(u'/');
        return name.folder.startsWith(partner.folder) ||
               std::ranges::any_of(partner.folder.split(u'/'), [&](const QString& folder) {
                   return !own.contains(folder) && folder.toLower().contains(ofImages) && !splitNamed(folder);
               });
    }

    [[nodiscard]] static bool areLikely(const FileName& name, const FileName& partner) {
        const QString last = name.folder.section(u'/', -2, -2);
        return std::ranges::any_of(name.core, [](QChar letter) { return letter.isLetter(); }) ||
               (last == partner.folder.section(u'/', -2, -2) && !isContainer(last) && !splitNamed(last));
    }

    const QList<ScannedImage>& m_images;
    QList<FileName> m_names;
    QHash<QString, FileFamily::Word> m_folderWords;
    QHash<QString, QList<int>> m_byCore; ///< Also by folder and core.
};

} // namespace

QList<FileFamily> familiesIn(const QList<ScannedImage>& images, Job& job) {
    return Pairer(images, job).families(job);
}

} // namespace pupil
