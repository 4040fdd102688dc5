#pragma once

#include "ui/app/state/data_state.h"

#include <QWidget>

class QCheckBox;

namespace pupil::ui {

/// Undoes what Pupil has made of a folder's masks, label files and spellings. Each shows only where it
/// matters.
class FolderSwitches : public QWidget {
    Q_OBJECT
public:
    explicit FolderSwitches(DataState& state);

private:
    QCheckBox* addSwitch(const char* name, const QString& text, bool DatasetRules::* rule);
    void refresh();

    DataState& m_state;
    QCheckBox* m_labelFiles = nullptr;
    QCheckBox* m_masks = nullptr;
    QCheckBox* m_spellings = nullptr;
};

} // namespace pupil::ui
