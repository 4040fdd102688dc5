#include "ui/tasks/generate/generate_page.h"

#include "core/tasks/generate/samples.h"
#include "ui/app/state/export_state.h"
#include "ui/app/state/model_state.h"
#include "ui/widgets/images.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QListWidget>
#include <QSlider>

namespace pupil::ui {
namespace {

constexpr int sampleSide = 64;
constexpr int stepsBetween = 34;
constexpr int stepsPerStripImage = 3;

QList<QImage> toImages(const std::vector<cv::Mat>& matrices) {
    QList<QImage> images;
    std::ranges::transform(matrices, std::back_inserter(images), toImage);
    return images;
}

} // namespace

GeneratePage::GeneratePage(Messenger& messenger, ModelState& model, ExportState& exports)
    : m_model(model), m_exports(exports), m_grid(named("samples", new QListWidget)), m_strip(new ImageBox),
      m_step(named("blend", new ImageBox)), m_slider(named("blendSlider", new QSlider(Qt::Horizontal))),
      m_ends(named("blendEnds", hintLabel())) {
    m_grid->setAccessibleName(tr("Samples"));
    m_grid->setViewMode(QListView::IconMode);
    m_grid->setMovement(QListView::Static);
    m_grid->setResizeMode(QListView::Adjust);
    m_grid->setIconSize({sampleSide, sampleSide});
    m_grid->setSpacing(3);
    m_strip->setFixedHeight(sampleSide + 8);
    m_step->setFixedHeight(200);
    explain(m_slider, tr("Place between the two samples"),
            tr("Slide to turn the one sample into the other."));
    m_slider->setRange(0, stepsBetween - 1);
    m_slider->setValue(stepsBetween / 2);
    auto* others = named("otherSamples", new QPushButton(tr("Other samples")));
    auto* saveSteps = new QPushButton(tr("Save the steps…"));
    QPushButton* saveAll = named("saveSamples", primaryButton(tr("Save these samples…")));
    QHBoxLayout* header = row({heading(tr("Samples")), others});
    header->insertWidget(1, hintLabel(tr("Click two, one after the other, to go from the one to the other.")),
                         1);
    QWidget* about = modelPanel(model, [&model] {
        const auto* own = model.as<ImageGenerator>();
        return own == nullptr ? QString()
                              : fill(own->card().isGrey ? tr("Makes grey images of %1 x %1.")
                                                        : tr("Makes colour images of %1 x %1."),
                                     own->card().size);
    });
    setParts(new QWidget,
             row({holder(column({holder(header), m_grid, m_strip})),
                  sidePanel(tr("In between"),
                            column({heading(tr("In between")), m_ends, m_step, m_slider, saveSteps}),
                            holder(column({about, saveAll})))}));
    setHasContent(true);

    connect(&model, &ModelState::modelChanged, this, [this] {
        makeSamples();
        makeSteps();
    });
    connect(others, &QPushButton::clicked, this, [this] {
        m_first += gridSamples;
        makeSamples();
    });
    const auto chooseItem = [this](const QListWidgetItem* item) { choose(item->text().toLongLong()); };
    connect(m_grid, &QListWidget::itemClicked, this, chooseItem);
    connect(m_grid, &QListWidget::itemActivated, this, chooseItem);
    connect(m_slider, &QSlider::valueChanged, this, &GeneratePage::showStep);
    connect(saveAll, &QPushButton::clicked, this, [this] {
        save([first = m_first](const ImageGenerator& own, const QString& folder, Job& job) {
            return saveSamples(own, first, gridSamples, folder, job);
        });
    });
    connect(saveSteps, &QPushButton::clicked, this, [this] {
        save([from = m_from, to = m_to](const ImageGenerator& own, const QString& folder, Job& job) {
            return saveBetween(own, from, to, stepsBetween, folder, job);
        });
    });
    const auto tell = [this, &messenger](const QString& message) {
        if (isVisible()) {
            messenger.refuse(message);
        }
    };
    connect(&m_sampler, &JobRunner::failed, this, tell);
    connect(&m_blender, &JobRunner::failed, this, tell);
    connect(&model, &ModelState::fileFailed, this, tell);
    makeSamples();
    makeSteps();
}

void GeneratePage::save(
    const std::function<QStringList(const ImageGenerator&, const QString&, Job&)>& write) {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a folder for the images"));
    if (const auto* generator = m_model.as<ImageGenerator>();
        !folder.isEmpty() && m_exports.canExport(generator != nullptr)) {
        m_exports.write(folder, tr("Images written to %1: %2."), [write, folder, own = *generator](Job& job) {
            return write(own, folder, job).size();
        });
    }
}

void GeneratePage::makeSamples() {
    if (const auto* generator = m_model.as<ImageGenerator>()) {
        m_sampler.start([own = *generator, first = m_first](
                            Job& job) { return toImages(own.samples(first, gridSamples, job)); },
                        [this](const QList<QImage>& images) {
                            m_grid->clear();
                            for (const QImage& image : images) {
                                const QImage large =
                                    image.scaled(2 * sampleSide, 2 * sampleSide, Qt::KeepAspectRatio,
                                                 Qt::SmoothTransformation);
                                m_grid->addItem(new QListWidgetItem(QPixmap::fromImage(large),
                                                                    toText(m_first + m_grid->count())));
                            }
                        });
    }
}

void GeneratePage::choose(qint64 sample) {
    if (sample != m_to) {
        m_from = std::exchange(m_to, sample);
        makeSteps();
    }
}

void GeneratePage::makeSteps() {
    m_ends->setText(fill(tr("From sample %1 to sample %2."), m_from, m_to));
    if (const auto* generator = m_model.as<ImageGenerator>()) {
        m_blender.start([own = *generator, from = m_from,
                         to = m_to](Job& job) { return own.between(from, to, stepsBetween, job); },
                        [this](const std::vector<cv::Mat>& steps) {
                            m_steps = toImages(steps);
                            std::vector<cv::Mat> some;
                            for (size_t i = 0; i < steps.size(); i += stepsPerStripImage) {
                                some.push_back(steps[i]);
                            }
                            m_strip->setImage(toImage(gridOf(some, static_cast<int>(some.size()))));
                            showStep();
                        });
    }
}

void GeneratePage::showStep() {
    m_step->setImage(m_steps.value(m_slider->value()));
}

} // namespace pupil::ui
