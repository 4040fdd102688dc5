#pragma once

#include "ui/state/data_state.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace pupil::ui {

class HistogramPlot;
class Notice;

/// The intensity range and the channels with which all pictures are read.
class PixelPanel : public QWidget {
    Q_OBJECT

public:
    explicit PixelPanel(DataState& state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setRange(const QString& text);
    void editChannels();
    void refresh();
    void showChannels(int count);

    DataState& m_state;
    QLabel* m_about;
    HistogramPlot* m_plot;
    QLineEdit* m_range;
    QWidget* m_rangePart = nullptr;
    QFormLayout* m_channelForm;
    QComboBox* m_mode;
    std::array<QSpinBox*, 3> m_channels{};
    Notice* m_problem;
    Notice* m_warnings;
    QString m_counted; ///< Stands for what the histogram is of.
    JobRunner m_counter{this};
};

} // namespace pupil::ui
