#pragma once

#include "ui/app/state/data_state.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;

namespace pupil::ui {

/// The series, slices and times to use. It shows only for files that have several.
class StackPanel : public QWidget {
    Q_OBJECT

public:
    explicit StackPanel(DataState& state);

private:
    void edit();
    void refresh();
    void showAxis(QComboBox* box, int length, int chosen, int usual);

    DataState& m_state;
    QLabel* m_about;
    QFormLayout* m_form;
    QComboBox* m_series;
    QComboBox* m_slices;
    QComboBox* m_times;
};

} // namespace pupil::ui
