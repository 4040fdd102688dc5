#pragma once

#include "ui/app/state/project_state.h"
#include "ui/pages/label/class_list.h"

namespace pupil::ui {

/// The classes, or for numbers their histogram, with what the probe has learnt from them so far. It shows
/// only for images that have labels to give.
class ClassPanel : public QWidget {
    Q_OBJECT
public:
    ClassPanel(ProjectState& project, DataState& state, AssistantState& assistant);

    [[nodiscard]] ClassList& list() const { return *m_list; }

private:
    ClassList* m_list;
};

} // namespace pupil::ui
