#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

class AssistantState;
class Browser;
class ClassList;
class DataState;
class ProjectState;
class StorageState;

/// Opens a project, shows its images and labels them.
class DataPage : public Page {
    Q_OBJECT
public:
    DataPage(Messenger& messenger, ProjectState& project, DataState& state, AssistantState& assistant,
             StorageState& storage, ClassList& classes);
    [[nodiscard]] QString chosenClass() const; ///< Empty unless one class is shown.

private:
    Browser* m_browser;
};

} // namespace pupil::ui
