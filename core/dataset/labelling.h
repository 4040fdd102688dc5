#pragma once

#include "core/dataset/dataset.h"
#include "core/dataset/memo.h"
#include "core/dataset/spellings.h"

namespace pupil {

class LabelSets;

inline constexpr QLatin1StringView classKeys("1234567890abcdefghijklmnopqrstuvwxyz");

/// The classes with the styles that the book has. The others get the first free key and the rarest colour.
[[nodiscard]] QList<ClassInfo> styledClasses(const QStringList& names, const ClassBook& book);

/// Takes from `other` the labels, the boxes, the split and the group that `own` leaves open.
[[nodiscard]] Decision filledIn(Decision own, const Decision& other);

/// Fills a dataset's items and classes from its rule, the folder's label files and the user's decisions. It
/// reads the paths, and compares and sorts the classes' names, only if they have changed since the last time.
class ItemLabeller {
public:
    void label(Dataset& dataset, const Scan& scan, const DatasetRules& rules, const Curation& curation,
               Job& job);

private:
    struct PathReading {
        QString text; ///< What the rule finds.
        Capture first;
        std::optional<SplitFolder> splitFolder;
    };
    [[nodiscard]] static std::vector<PathReading> readPaths(const Dataset& dataset, const Scan& scan,
                                                            Job& job);
    /// Gives the items their boxes, and the dataset the classes of those.
    void giveBoxes(Dataset& dataset, const DatasetRules& rules, const Curation& curation);
    void takeClasses(Dataset& dataset, LabelSets& sets, const DatasetRules& rules, const ClassBook& book);
    [[nodiscard]] QHash<QString, QString> spellingsOf(const QHash<QString, int>& counts,
                                                      const DatasetRules& rules, const ClassBook& book);

    Memo<std::vector<PathReading>, QList<ScannedImage>, QString, LabelRule, Proposal> m_paths;
    Memo<AlikeNames, QSet<QString>> m_alike;
    Memo<QStringList, QSet<QString>> m_order;
};

} // namespace pupil
