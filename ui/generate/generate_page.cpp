#include "ui/generate/generate_page.h"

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
constexpr int stepsPerStripPicture = 3;

QList<QImage> toImages(const std::vector<cv::Mat>& pictures) {
    QList<QImage> images;
    std::ranges::transform(pictures, std::back_inserter(images), toImage);
    return images;
}

} // namespace

GeneratePage::GeneratePage(Workbench& bench)
    : Page(bench), m_grid(named("samples", new QListWidget)), m_strip(new ImageBox),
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
    QPushButton* saveAll = primaryButton(tr("Save these samples…"));
    QHBoxLayout* header = row({heading(tr("Samples")), others});
    header->insertWidget(1, hintLabel(tr("Click two, one after the other, to go from the one to the other.")),
                         1);
    QWidget* about = modelPanel(bench, {TaskKind::Generate}, [&bench] {
        const GeneratorCard& card = bench.model.generator()->card();
        return fill(card.isGrey ? tr("Makes grey pictures of %1 x %1.")
                                : tr("Makes colour pictures of %1 x %1."),
                    card.size);
    });
    setParts(new QWidget,
             row({holder(column({holder(header), m_grid, m_strip})),
                  sidePanel(column({heading(tr("In between")), m_ends, m_step, m_slider, saveSteps}),
                            holder(column({about, saveAll})))}));
    setHasContent(true);

    connect(&bench.model, &ModelState::modelChanged, this, [this] {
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
    connect(saveAll, &QPushButton::clicked, this, [this, &bench] {
        save([&](const QString& folder) { bench.saveSamples(m_first, gridSamples, folder); });
    });
    connect(saveSteps, &QPushButton::clicked, this, [this, &bench] {
        save([&](const QString& folder) { bench.saveBetween(m_from, m_to, stepsBetween, folder); });
    });
    const auto tell = [this, &bench](const QString& message) {
        if (isVisible()) {
            Q_EMIT bench.data.refused(message);
        }
    };
    connect(&m_sampler, &JobRunner::failed, this, tell);
    connect(&m_blender, &JobRunner::failed, this, tell);
    connect(&bench.model, &ModelState::fileFailed, this, tell);
    makeSamples();
    makeSteps();
}

void GeneratePage::save(const std::function<void(const QString&)>& write) {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a folder for the pictures"));
    if (!folder.isEmpty()) {
        write(folder);
    }
}

void GeneratePage::makeSamples() {
    if (const PictureGenerator* generator = bench().model.generator()) {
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
    if (const PictureGenerator* generator = bench().model.generator()) {
        m_blender.start([own = *generator, from = m_from,
                         to = m_to](Job& job) { return own.between(from, to, stepsBetween, job); },
                        [this](const std::vector<cv::Mat>& steps) {
                            m_steps = toImages(steps);
                            std::vector<cv::Mat> some;
                            for (size_t i = 0; i < steps.size(); i += stepsPerStripPicture) {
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
