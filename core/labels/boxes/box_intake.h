#pragma once

#include "core/annotations/box_readers.h"
#include "core/labels/boxes/box_search.h"

namespace pupil {

/// Fits what files say to the images, as boxes or as masks if the dataset is of those, and keeps account of
/// their flaws.
class BoxIntake {
public:
    explicit BoxIntake(const Dataset& dataset) : m_dataset(dataset) {}

    /// `id` is as in PathIndex::Match. `isInShares` of the upright image's sides, and else in pixels.
    void take(const QString& file, const BoxRecord& record, int id, bool isInShares = false);
    void place(int id, Split split); ///< Unless a folder or an earlier call has.
    /// `text` gets the number of such cases as %1, and the first as %2.
    void note(const char* text, const QString& example, qsizetype count = 1);
    void noteUnreadable(const QString& file, const Error& error);

    [[nodiscard]] FoundBoxes finish(Job& job);

private:
    struct Taken {
        QString file;
        BoxRecord record;
        int id = 0;
        bool isInShares = false;
    };
    [[nodiscard]] int orientationOf(const Taken& taken, bool areAllAsStored) const;
    using Placing = std::function<QPointF(QPointF)>; ///< From the file's coordinates to the image's.
    [[nodiscard]] Objects fitted(const Taken& taken, int orientation);
    [[nodiscard]] Objects outlined(const Taken& taken, const Placing& place, const QString& where);

    const Dataset& m_dataset;
    QList<Taken> m_taken;
    QHash<int, Split> m_splits;
    QMap<QString, std::pair<qsizetype, QString>> m_flaws;
};

} // namespace pupil
