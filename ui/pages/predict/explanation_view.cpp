#include "ui/pages/predict/explanation_view.h"

#include "ui/canvas/canvas_bar.h"
#include "ui/pages/predict/explained_image.h"
#include "ui/pages/predict/nearest_strip.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPainter>
#include <QRadioButton>
#include <QSlider>

#include <numeric>

namespace pupil::ui {

namespace {

class HeatLegend : public QWidget {
public:
    HeatLegend() {
        setFixedSize(fontMetrics().horizontalAdvance(pupil::tr("weak") + pupil::tr("strong")) + 60,
                     fontMetrics().height());
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignLeft, pupil::tr("weak"));
        painter.drawText(rect(), Qt::AlignRight, pupil::tr("strong"));
        const QRect bar(fontMetrics().horizontalAdvance(pupil::tr("weak")) + 4, 3, 52, height() - 6);
        cv::Mat_<float> levels(1, bar.width());
        for (int x = 0; x < levels.cols; ++x) {
            levels(x) = static_cast<float>(x);
        }
        painter.fillRect(bar, Qt::gray);
        painter.drawImage(bar, heatImage(levels / bar.width()));
    }
};

} // namespace

ExplanationView::ExplanationView(DataState& state, ModelState& model, ReviewState& review)
    : m_model(model), m_image(new ExplainedImage),
      m_showsHeat(named("showHeat", new QCheckBox(tr("Heat map")))),
      m_heatClass(named("heatClass", new QComboBox)),
      m_reset(named("resetImage", new QPushButton(tr("Reset")))), m_nearest(new NearestStrip(state, review)) {
    m_showsHeat->setToolTip(tr("Lights up the parts that speak for a class, or for a higher number."));
    explain(m_heatClass, tr("Class of the heat map"),
            tr("The heat map lights up what speaks for this class."));
    m_heatClass->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setLayout(
        stretching(1, column({makeTools(), m_image, canvasBar(*m_image), makeHeatControls(), m_nearest})));
    layout()->setSpacing(6);

    connect(m_image, &ExplainedImage::changed, this, &ExplanationView::ask);
    connect(m_reset, &QPushButton::clicked, m_image, &ExplainedImage::clearChanges);
    connect(m_showsHeat, &QCheckBox::toggled, this, &ExplanationView::showHeat);
    connect(m_heatClass, &QComboBox::activated, this, [this] {
        m_showsHeat->setChecked(true);
        ask();
    });
    connect(&m_model, &ModelState::modelChanged, this,
            [this] { m_showsHeat->setChecked(m_showsHeat->isChecked() || heatMaps().areShownAtFirst); });
    connect(&m_asker, &JobRunner::failed, this, &ExplanationView::failed);
}

QWidget* ExplanationView::makeTools() {
    QHBoxLayout* layout = row();
    const auto addTool = [&](const char* name, const QString& text, const QString& help,
                             ExplainedImage::Tool tool) {
        auto* button = named(name, new QRadioButton(text));
        button->setToolTip(help);

        connect(button, &QRadioButton::toggled, this, [this, tool](bool on) {
            if (on) {
                m_image->setTool(tool);
            }
        });
        button->setChecked(layout->count() == 0);
        layout->addWidget(button);
    };
    addTool("coverTool", tr("Cover"), tr("Drag over a part to hide it from the model."),
            ExplainedImage::Tool::Cover);
    addTool("cropTool", tr("Crop"), tr("Drag over the part that the model should see."),
            ExplainedImage::Tool::Crop);
    addTool("moveTool", tr("Move"), tr("Drag to move the image. The wheel zooms."),
            ExplainedImage::Tool::Move);
    layout->addWidget(m_reset);
    layout->addWidget(m_heatClass, 100);
    layout->addStretch(1);
    return holder(layout);
}

QWidget* ExplanationView::makeHeatControls() {
    auto* opacity = named("heatOpacity", new QSlider(Qt::Horizontal));
    opacity->setRange(0, 100);
    opacity->setValue(qRound(100 * usualHeatOpacity));
    opacity->setMinimumWidth(40);
    explain(opacity, tr("Opacity"), tr("How much the heat map covers the image."));
    auto* outline = named("heatOutline", new QCheckBox(tr("Outline")));
    outline->setChecked(true);
    explain(outline, {}, tr("Draws a line around the parts with at least half of the full heat."));
    const auto apply = [=, this] { m_image->setHeatLook(opacity->value() / 100.0, outline->isChecked()); };
    connect(opacity, &QSlider::valueChanged, this, apply);
    connect(outline, &QCheckBox::toggled, this, apply);
    QWidget* look =
        holder(row({named("heatLegend", new HeatLegend), new QLabel(tr("Opacity")), opacity, outline}));
    look->setEnabled(false);
    connect(m_showsHeat, &QCheckBox::toggled, look, &QWidget::setEnabled);
    return holder(stretching(1, row({m_showsHeat, look})));
}

TaskUi::HeatMaps ExplanationView::heatMaps() const {
    return m_model.current() ? taskUiFor(*m_model.current()).heatMaps() : TaskUi::HeatMaps();
}

void ExplanationView::setShowsHeat(bool showsHeat) {
    m_showsHeat->setChecked(showsHeat);
}

void ExplanationView::load(const QString& path) {
    m_asker.cancel();
    m_path = path;
    m_explainer.reset();
    m_reply = {};
    const QStringList classes = m_model.classes();
    const int chosen = m_heatClass->currentIndex();
    m_heatClass->clear();
    m_heatClass->addItems(QStringList{tr("for the likeliest class")} + classes);
    m_heatClass->setCurrentIndex(std::clamp(chosen, 0, static_cast<int>(classes.size())));
    m_heatClass->setVisible(classes.size() > 1 && heatMaps().arePerClass);
    m_nearest->setVector({});
    showHeat();
    m_image->load(path, m_model.classifier() != nullptr ? m_model.classifier()->card().framing.exposure
                                                        : Exposure());
    m_image->clearChanges();
}

void ExplanationView::ask() {
    Question question = m_image->changes();
    m_reset->setEnabled(question.changesImage());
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
        [known = m_explainer, classifier = *m_model.classifier(), path = m_path, question](Job& /*job*/) {
            const auto explainer = known ? known : std::make_shared<const Explainer>(classifier, path);
            return std::pair(explainer, explainer->ask(question));
        },
        [this](const std::pair<std::shared_ptr<const Explainer>, Reply>& result) {
            std::tie(m_explainer, m_reply) = result;
            showHeat();
            m_nearest->setVector(m_reply.vector);
            Q_EMIT answered(m_reply.prediction, m_model.classes());
            if (m_isBehind) {
                ask();
            }
        });
}

void ExplanationView::showHeat() {
    m_image->setHeat(m_showsHeat->isChecked() ? m_reply.heat : cv::Mat(), m_reply.heatArea, m_reply.isPart);
}

} // namespace pupil::ui
