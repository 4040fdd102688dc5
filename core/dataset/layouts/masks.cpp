#include "core/dataset/layouts/masks.h"

#include "core/annotations/mask_content.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/layouts/pairing.h"
#include "core/imaging/decode.h"

#include <QSet>

namespace pupil {
namespace {

using Member = FileFamily::Member;

/// A few from all over a list.
template <class Value>
QList<Value> fewOf(const QList<Value>& all, qsizetype most = 5) {
    QList<Value> few;
    const qsizetype count = std::min(most, all.size());
    for (qsizetype i = 0; i < count; ++i) {
        few << all[i * all.size() / count];
    }
    return few;
}

/// It asks no more of them than it must.
template <class Value>
bool holdsForMost(const QList<Value>& all, const auto& condition) {
    qsizetype yes = 0;
    qsizetype no = 0;
    for (qsizetype i = 0; 2 * yes <= all.size() && 2 * no < all.size(); ++i) {
        ++(condition(all[i]) ? yes : no);
    }
    return 2 * yes > all.size();
}

class MaskJudge {
public:
    MaskJudge(const Scan& scan, const QList<FileFamily>& families, Job& job) : m_scan(scan), m_job(job) {
        QSet<int> named;
        for (const FileFamily& family : families) {
            for (const Member& member :
                 family.word == FileFamily::Word::Mask ? family.members : QList<Member>()) {
                named << member.id;
            }
        }
        for (int id = 0; id < scan.images.size(); ++id) {
            if (!named.contains(id)) {
                m_unnamed << id;
            }
        }
    }

    [[nodiscard]] bool areCompanions(const FileFamily& family) {
        const QList<Member> few = fewOf(family.members);
        const bool areClose = holdsForMost(few, [](const Member& member) { return member.isClose; });
        if (family.word == FileFamily::Word::Other && areClose) {
            return true;
        }
        if (!holdsForMost(few, [this](const Member& member) { return contentOf(member.id).isFlat; })) {
            return false;
        }
        const auto hasPhoto = [this](const Member& member) {
            return member.partner >= 0 && !contentOf(member.partner).isFlat;
        };
        if (family.word ==
            FileFamily::Word::Mask) { // among drawings, a class "mask" is as flat as the others
            return areClose || holdsForMost(few, hasPhoto) ||
                   holdsForMost(fewOf(m_unnamed), [this](int id) { return !contentOf(id).isFlat; });
        }
        return holdsForMost(few, [&](const Member& member) {
            const MaskContent content = contentOf(member.id);
            return (member.isClose || content.isDim || (member.isLikely && content.isWhiteOnBlack)) &&
                   hasPhoto(member);
        });
    }

    /// `members` are those of all the families that are companions.
    [[nodiscard]] MaskKind kindOf(const QList<Member>& members, qsizetype images) {
        QList<Member> few = fewOf(members, 9);
        few.removeIf([this](const Member& member) { return !contentOf(member.id).isFlat; });
        if (few.isEmpty()) {
            return MaskKind::None;
        }
        if (members.size() > 2 * images &&
            holdsForMost(few, [this](const Member& member) { return contentOf(member.id).values <= 2; })) {
            return MaskKind::PerObject;
        }
        few.removeIf([this](const Member& member) { return contentOf(member.id).values < 2; });
        if (holdsForMost(few, [this](const Member& member) {
                const MaskContent content = contentOf(member.id);
                const int fewest = m_scan.images[member.id].depth.isDeep() ? 3 : 9;
                return content.values >= fewest && 2 * content.areas <= 3 * content.values;
            })) {
            return MaskKind::LabelImages;
        }
        return holdsForMost(few, [this](const Member& member) { return contentOf(member.id).values > 5; })
                   ? MaskKind::Classes
                   : MaskKind::Regions;
    }

private:
    MaskContent contentOf(int id) {
        if (!m_contents.contains(id)) {
            m_job.report(tr("Looking for masks"));
            try {
                m_contents[id] =
                    maskContentOf(surveyImage(m_scan.root + u'/' + m_scan.images[id].path, 512).pixels);
            } catch (const Error&) { // it has gone since the scan
                m_contents[id] = {};
            }
        }
        return m_contents[id];
    }

    const Scan& m_scan;
    Job& m_job;
    QList<int> m_unnamed; ///< The images with no word for masks in their paths.
    QHash<int, MaskContent> m_contents;
};

/// A JPEG is a mask only by its name or its place, so classes that each count from 1 cost no decoding.
bool couldBeCompanions(const FileFamily& family, const Scan& scan) {
    const Member& first = family.members.first();
    const QString suffix = scan.images[first.id].path.section(u'.', -1).toLower();
    return family.word != FileFamily::Word::None || first.isClose || (suffix != u"jpg" && suffix != u"jpeg");
}

} // namespace

MaskKind markMasks(Scan& scan, Job& job) {
    const QList<FileFamily> families = familiesIn(scan.images, job);
    MaskJudge judge(scan, families, job);
    QList<Member> companions;
    for (const FileFamily& family : families) {
        if (couldBeCompanions(family, scan) && judge.areCompanions(family)) {
            companions += family.members;
        }
    }
    const qsizetype images = scan.images.size() - companions.size();
    companions.resize(images > 0 ? companions.size() : 0);
    for (ScannedImage& image : scan.images) {
        image.isMask = false;
    }
    for (const Member& member : std::as_const(companions)) {
        scan.images[member.id].isMask = true;
    }
    return judge.kindOf(companions, images);
}

} // namespace pupil
