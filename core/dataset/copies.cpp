#include "core/dataset/copies.h"

#include "core/base/partition.h"
#include "core/imaging/sketch.h"
#include "core/vectors/neighbours.h"

#include <QHash>
#include <QMap>

namespace pupil {
namespace {

constexpr float leastLikeness = 0.96F;
/// More look-alikes than this are not copies: they are what a fixed camera sees.
constexpr int crowd = 24;

/// For each content that has near copies, the lowest hash among them.
QHash<ContentHash, ContentHash> nearCopies(const QMap<ContentHash, QByteArray>& sketches, Job& job) {
    QList<ContentHash> hashes;
    cv::Mat patterns(static_cast<int>(sketches.size()), sketchSide * sketchSide, CV_32F);
    for (const auto& [hash, sketch] : sketches.asKeyValueRange()) {
        if (const cv::Mat pattern = patternOf(sketch); !pattern.empty()) {
            pattern.copyTo(patterns.row(static_cast<int>(hashes.size())));
            hashes << hash;
        }
    }
    const auto count = static_cast<int>(hashes.size());
    if (count < 2) {
        return {};
    }
    const Neighbours neighbours = nearestNeighbours(patterns.rowRange(0, count), 8, job);
    Partition sets(count);
    for (int i = 0; i < count; ++i) {
        for (const auto& [j, likeness] : neighbours[i]) {
            if (likeness >= leastLikeness && haveLikeColours(sketches[hashes[i]], sketches[hashes[j]])) {
                sets.join(i, j);
            }
        }
    }
    std::vector<int> sizes(count);
    for (int i = 0; i < count; ++i) {
        ++sizes[sets.find(i)];
    }
    QHash<ContentHash, ContentHash> groups;
    for (int i = 0; i < count; ++i) {
        if (const int first = sets.find(i); sizes[first] > 1 && sizes[first] <= crowd) {
            groups[hashes[i]] = hashes[first];
        }
    }
    return groups;
}

} // namespace

void markCopies(QList<ScannedPicture>& pictures, Job& job) {
    QMap<ContentHash, QByteArray> sketches;
    QHash<ContentHash, int> files;
    for (const ScannedPicture& picture : std::as_const(pictures)) {
        if (picture.depth.channels <= picture.depth.shown) { // a sketch tells nothing of the other channels
            sketches[picture.hash] = picture.sketch;
        }
        ++files[picture.hash];
    }
    const auto groups = nearCopies(sketches, job);
    for (ScannedPicture& picture : pictures) {
        picture.copyGroup = groups.value(picture.hash, files[picture.hash] > 1 ? picture.hash : 0);
    }
}

} // namespace pupil
