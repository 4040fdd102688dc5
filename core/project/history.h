#pragma once

#include "core/project/project_data.h"

namespace pupil {

/// The steps that can be undone and redone. A step holds only what it changed, and swaps that with the
/// project's own, so undoing and redoing are the same.
class History {
public:
    enum class Way { Undo, Redo };

    /// With `continues`, a step that follows one of the same title joins it, as the letters of a regex do.
    void record(const QString& title, const ProjectData& before, const ProjectData& after,
                bool continues = false);
    [[nodiscard]] QString title(Way way) const; ///< Empty if there is no such step.
    [[nodiscard]] bool changesRules(Way way) const;
    void take(Way way, ProjectData& data);

private:
    struct Step {
        QString title;
        QHash<int, Decision> decisions;
        std::optional<ClassBook> classes;
        std::optional<DatasetRules> rules;
        std::optional<QHash<int, Split>> randomSplit;
    };
    [[nodiscard]] qsizetype position(Way way) const { return way == Way::Undo ? m_done - 1 : m_done; }

    QList<Step> m_steps;
    qsizetype m_done = 0;
};

} // namespace pupil
