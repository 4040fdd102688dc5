#pragma once

#include "core/dataset/labelling.h"
#include "core/dataset/name_groups.h"

namespace pupil {

struct ViewedStacks;

/// Makes one dataset after another, each as makeDataset() would, and repeats a step only if what that reads
/// has changed. So an edit matches no path again, and a move between splits only splits again.
class DatasetBuilder {
public:
    [[nodiscard]] Dataset build(const Scan& all, const DatasetRules& rules, Job& job,
                                const Curation& decided);

private:
    using Images = QList<ScannedImage>;

    struct Last {
        Scan scan;
        DatasetRules rules;
        Curation curation;
        Dataset dataset; ///< Without the warnings that splitting has added.

        [[nodiscard]] bool differsOnlyInSplit(const Scan& all, const DatasetRules& wanted,
                                              const Curation& decided) const;
    };

    /// All but the split.
    [[nodiscard]] Dataset labelAndRelate(const ViewedStacks& viewed, const DatasetRules& rules, Job& job);

    Memo<Proposal, Images, std::optional<AnnotationFormats>, bool> m_proposal;
    ItemLabeller m_labeller;
    Memo<Exposure, Images, Exposure, QList<int>> m_exposure;
    Memo<NameCache, Images, QString, LabelRule, Proposal, QString> m_names;
    std::optional<Last> m_last;
};

} // namespace pupil
