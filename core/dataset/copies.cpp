#include "core/dataset/copies.h"

#include "core/base/partition.h"
#include "core/dataset/split.h"
#include "core/imaging/sketch.h"
#include "core/vectors/neighbours.h"

#include <QHash>
#include <QMap>

#include <opencv2/core.hpp>

namespace pupil {
namespace {

constexpr float leastLikeness = 0.96F;
/// To overrule folders that set two images apart. Simple shapes, such as two people's ones, reach the lower
/// mark.
constexpr float leastLikenessAcrossSplits = 0.99F;

struct Content {
    QByteArray sketch;
    std::optional<Split> folder;
};
/// What mirroring and quarter turns leave of a pattern. Two are at least as alike in this as in any of those
/// poses.
cv::Mat spectrumOf(const cv::Mat& pattern) {
    cv::Mat energy;
    cv::dct(pattern.reshape(1, sketchSide), energy);
    energy = energy.mul(energy);
    cv::sqrt(cv::Mat((energy + energy.t()) / 2), energy);
    return energy.reshape(1, 1);
}

bool areAlikeInSomePose(const Content& a, const Content& b) {
    const cv::Mat fixed = patternOf(a.sketch).reshape(1, sketchSide);
    cv::Mat posed = patternOf(b.sketch).reshape(1, sketchSide);
    for (int pose = 0; pose < 8; ++pose) {
        if (fixed.dot(posed) >= (a.folder == b.folder ? leastLikeness : leastLikenessAcrossSplits)) {
            return haveLikeColours(a.sketch, b.sketch);
        }
        pose % 2 == 0 ? cv::transpose(posed, posed) : cv::flip(posed, posed, 1);
    }
    return false;
}

/// For each content that has near copies, the lowest hash among them.
QHash<ContentHash, ContentHash> nearCopies(const QMap<ContentHash, Content>& contents, Job& job) {
    QList<ContentHash> hashes;
    cv::Mat patterns(static_cast<int>(contents.size()), sketchSide * sketchSide, CV_32F);
    for (const auto& [hash, content] : contents.asKeyValueRange()) {
        if (const cv::Mat pattern = patternOf(content.sketch); !pattern.empty()) {
            spectrumOf(pattern).copyTo(patterns.row(static_cast<int>(hashes.size())));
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
            if (likeness >= leastLikeness && sets.find(i) != sets.find(j) &&

                areAlikeInSomePose(contents[hashes[i]], contents[hashes[j]])) {
                sets.join(i, j);
            }
        }
    }
    QHash<ContentHash, ContentHash> groups;
    for (int i = 0; const int first : sets.clusters()) {
        if (first >= 0) {
            groups[hashes[i]] = hashes[first];
        }
        ++i;
    }
    return groups;
}

} // namespace

void markCopies(QList<ScannedImage>& images, Job& job) {
    QMap<ContentHash, Content> contents;
    QHash<ContentHash, int> files;
    QStringList paths;
    std::ranges::transform(images, std::back_inserter(paths), &ScannedImage::path);
    const SplitFolders splits = findSplitFolders(paths);
    for (const ScannedImage& image : std::as_const(images)) {
        // A sketch tells nothing of the channels that it does not show.
        if (image.depth.channels <= image.depth.shown && !image.sketch.isEmpty()) {
            contents[image.hash] = {
                .sketch = image.sketch,
                .folder =
                    splitFolderOf(image.path, splits).transform([](SplitFolder own) { return own.split; })};
        }
        ++files[image.hash];
    }
    const auto groups = nearCopies(contents, job);
    for (ScannedImage& image : images) {
        image.copyGroup = groups.value(image.hash, files[image.hash] > 1 ? image.hash : 0);
    }
}

} // namespace pupil
