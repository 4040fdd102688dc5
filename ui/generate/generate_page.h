#pragma once

#include "ui/widgets/page.h"

class QLabel;
class QListWidget;
class QSlider;

namespace pupil::ui {

class ImageBox;

/// A generator's samples, and the way from one to another.
class GeneratePage : public Page {
    Q_OBJECT
public:
    explicit GeneratePage(Workbench& bench);

private:
    void makeSamples();
    void choose(qint64 sample);
    void makeSteps();
    void showStep();
    void save(const std::function<void(const QString& folder)>& write);

    QListWidget* m_grid;
    ImageBox* m_strip;
    ImageBox* m_step;
    QSlider* m_slider;
    QLabel* m_ends;
    qint64 m_first = 0; ///< The number of the grid's first sample.
    qint64 m_from = 0;
    qint64 m_to = 1;
    QList<QImage> m_steps;
    JobRunner m_sampler{this};
    JobRunner m_blender{this};
};

} // namespace pupil::ui
