// Which files are named as companions of which images.
#pragma once

#include "core/dataset/scan.h"

namespace pupil {

/// Files of one folder that are named alike, and so are all companions or all images.
struct FileFamily {
    enum class Word {
        None,
        Mask,  ///< Such as mask or ground_truth, which a class may be called too.
        Other, ///< Such as depth or thumbnail.
    };
    struct Member {
        int id = 0;
        int partner = -1; ///< The image with the same name, apart from what marks a companion.
        /// That is no chance, as it is with cat/1.png and dog/1.png.
        bool isClose = false;
        bool isLikely =
            false; ///< It probably is none: the name is more than a number, or the folders run parallel.
    };

    Word word = Word::None;
    QList<Member> members;
};

/// Those that have a word for companions in their paths, or whose members mostly have partners.
[[nodiscard]] QList<FileFamily> familiesIn(const QList<ScannedImage>& images, Job& job);

} // namespace pupil
