#include "ui/predict/probe_view.h"

#include "ui/predict/nearest_strip.h"
#include "ui/predict/probe_picture.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QRadioButton>

namespace pupil::ui {

ProbeView::ProbeView(Workbench& bench)
    : m_model(bench.model), m_picture(new ProbePicture),
      m_showsHeat(named("showHeat", new QCheckBox(tr("Heat map")))),
      m_heatClass(named("heatClass", new QComboBox)),
      m_reset(named("resetPicture", new QPushButton(tr("Reset")))), m_nearest(new NearestStrip(bench)) {
    m_showsHeat->setToolTip(tr("Lights up the parts that speak for a class, or for a higher number."));
    explain(m_heatClass, tr("Class of the heat map"),
            tr("The heat map lights up what speaks for this class."));
    m_heatClass->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QHBoxLayout* heat = row({m_showsHeat});
    heat->addWidget(m_heatClass, 1);
    QVBoxLayout* layout = column({makeTools(), holder(heat), m_nearest});
    layout->insertWidget(1, m_picture, 1);
    setLayout(layout);

    connect(m_picture, &ProbePicture::changed, this, &ProbeView::ask);
    connect(m_reset, &QPushButton::clicked, m_picture, &ProbePicture::clearChanges);
    connect(m_showsHeat, &QCheckBox::toggled, this, &ProbeView::showHeat);
    connect(m_heatClass, &QComboBox::activated, this, [this] {
        m_showsHeat->setChecked(true);
        ask();
    });
    connect(&m_model, &ModelState::modelChanged, this, [this] {
        m_showsHeat->setChecked(m_showsHeat->isChecked() || m_model.task() == TaskKind::Anomaly);
    });
    connect(&m_asker, &JobRunner::failed, &bench.data, &DataState::refused);
}

QWidget* ProbeView::makeTools() {
    QHBoxLayout* layout = row();
    const auto addTool = [&](const char* name, const QString& text, const QString& help,
                             ProbePicture::Tool tool) {
        auto* button = named(name, new QRadioButton(text));
        button->setToolTip(help);

        connect(button, &QRadioButton::toggled, this, [this, tool](bool on) {
            if (on) {
                m_picture->setTool(tool);
            }
        });
        button->setChecked(layout->count() == 0);
        layout->addWidget(button);
    };
    addTool("coverTool", tr("Cover"), tr("Drag over a part to hide it from the model."),
            ProbePicture::Tool::Cover);
    addTool("cropTool", tr("Crop"), tr("Drag over the part that the model should see."),
            ProbePicture::Tool::Crop);
    addTool("moveTool", tr("Move"), tr("Drag to move the picture. The wheel zooms."),
            ProbePicture::Tool::Move);
    layout->addStretch();
    layout->addWidget(m_reset);
    return holder(layout);
}

void ProbeView::setShowsHeat(bool showsHeat) {
    m_showsHeat->setChecked(showsHeat);
}

void ProbeView::load(const QString& path) {
    m_asker.cancel();
    m_path = path;
    m_probe.reset();
    m_reply = {};
    const QStringList classes = m_model.classes();
    const int chosen = m_heatClass->currentIndex();
    m_heatClass->clear();
    m_heatClass->addItems(QStringList{tr("for the likeliest class")} + classes);
    m_heatClass->setCurrentIndex(std::clamp(chosen, 0, static_cast<int>(classes.size())));
    const bool findsAnomalies = m_model.task() == TaskKind::Anomaly;
    m_heatClass->setVisible(classes.size() > 1 && !findsAnomalies);
    m_nearest->setVector({});
    showHeat();
    m_picture->load(path, m_model.classifier() != nullptr ? m_model.classifier()->card().framing.exposure
                                                          : Exposure());
    m_picture->clearChanges();
}

void ProbeView::ask() {
    Question question = m_picture->changes();
    m_reset->setEnabled(question.changesPicture());
    // A drag asks faster than the model answers, so only its latest question waits.
    m_isBehind = m_asker.isRunning();
    if (m_isBehind || m_path.isEmpty() || m_model.classifier() == nullptr) {
        return;
    }
    question.looks = m_model.looks();
    if (m_heatClass->currentIndex() > 0) {
        question.label = m_heatClass->currentIndex() - 1;
    }
    m_asker.start(
        [known = m_probe, classifier = *m_model.classifier(), path = m_path, question](Job& /*job*/) {
            const auto probe = known ? known : std::make_shared<const Probe>(classifier, path);
            return std::pair(probe, probe->ask(question));
        },
        [this](const std::pair<std::shared_ptr<const Probe>, Reply>& result) {
            std::tie(m_probe, m_reply) = result;
            showHeat();
            m_nearest->setVector(m_reply.vector);
            Q_EMIT answered(m_reply.prediction, m_model.classes());
            if (m_isBehind) {
                ask();
            }
        });
}

void ProbeView::showHeat() {
    const cv::Mat& heat = m_reply.heat;
    const bool shown = m_showsHeat->isChecked() && !heat.empty();
    m_picture->setHeat(shown ? QImage(heat.data, heat.cols, heat.rows, QImage::Format_RGBA8888).copy()
                             : QImage(),
                       m_reply.heatArea, m_reply.isPart);
}

} // namespace pupil::ui
