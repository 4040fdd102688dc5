#pragma once

#include "ui/app/state/data_state.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace pupil::ui {

class HistogramPlot;
class Notice;

/// The intensity ranges and the channels with which all images are read.
class PixelPanel : public QWidget {
    Q_OBJECT

public:
    explicit PixelPanel(DataState& state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setRange(const QString& text);
    void dragRange(IntensityRange range);
    void editChannels();
    void listChannels();
    void setChannels(const QList<int>& channels);
    void refresh();
    void showChannels(int count);
    void showHistogram();

    DataState& m_state;
    QLabel* m_about;
    HistogramPlot* m_plot;
    QComboBox* m_plotted; ///< Which of the used channels the histogram is of.
    QLineEdit* m_range;
    QWidget* m_rangePart = nullptr;
    QFormLayout* m_channelForm;
    QComboBox* m_mode;
    std::array<QSpinBox*, 3> m_channels{};
    QLineEdit* m_list;
    Notice* m_problem;
    Notice* m_warnings;
    QString m_counted; ///< Stands for what the histogram is of.
    JobRunner m_counter{this};
};

} // namespace pupil::ui
