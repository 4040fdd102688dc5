#pragma once

#include "core/jobs/job_runner.h"
#include "ui/widgets/page.h"

class QLabel;
class QListWidget;
class QSlider;

namespace pupil {
class ImageGenerator;
}

namespace pupil::ui {

class ExportState;
class ImageBox;
class ModelState;

/// A generator's samples, and the way from one to another.
class GeneratePage : public Page {
    Q_OBJECT
public:
    GeneratePage(Messenger& messenger, ModelState& model, ExportState& exports);

private:
    void makeSamples();
    void choose(qint64 sample);
    void makeSteps();
    void showStep();
    /// Asks for a folder. `write` returns the files' paths.
    void save(const std::function<QStringList(const ImageGenerator&, const QString& folder, Job&)>& write);

    ModelState& m_model;
    ExportState& m_exports;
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
