#include "ui/canvas/box_painter.h"
#include "ui/pages/predict/live_page.h"
#include "ui/pages/predict/verdict.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

class CameraView : public QWidget {
public:
    CameraView(LiveState& live, DataState& state, Correction* correction);

private:
    [[nodiscard]] QWidget* makeSettings();
    void showShot(const LiveState::Shot& shot);
    void showState();
    void play();
    void toggleRecording();

    LiveState& m_live;
    Correction* m_correction;
    QStackedWidget* m_stage = new QStackedWidget;
    ImageBox* m_image = named("liveFrame", new ImageBox);
    QLineEdit* m_source = named("liveSource", new QLineEdit("0"));
    QComboBox* m_resolution = named("liveResolution", new QComboBox);
    QComboBox* m_class = named("captureClass", new QComboBox);
    QDoubleSpinBox* m_rate = named("capturePerSecond", new QDoubleSpinBox);
    QPushButton* m_play = named("play", primaryButton({}));
    QPushButton* m_record = named("record", new QPushButton);
    QLabel* m_recorded = named("recorded", hintLabel());
    QLabel* m_time = named("frameTime", hintLabel());
    Verdict* m_verdict = new Verdict("liveVerdict");
    Notice* m_warning = named("liveWarning", new Notice(Notice::Tone::Warning));
    Notice* m_problem = named("liveProblem", new Notice(Notice::Tone::Problem));
};

CameraView::CameraView(LiveState& live, DataState& state, Correction* correction)
    : m_live(live), m_correction(correction) {
    m_image->setAccessibleName(pupil::tr("The latest frame"));
    m_stage->addWidget(emptyPage(pupil::tr("Nothing is playing"),
                                 pupil::tr("Start a camera or a video file, to record labelled images or to "
                                           "see the model's prediction for each frame."),
                                 {actionButton(new QPushButton(pupil::tr("Start")), [this] { play(); })}));
    m_stage->addWidget(m_image);
    QBoxLayout* main = stretching(2, column({m_problem, m_warning, m_stage}));
    setLayout(
        row({holder(main), sidePanel(pupil::tr("Answer and source"),
                                     column({m_verdict, m_correction, m_time, makeSettings()}), m_play)}));
    layout()->setContentsMargins(0, 8, 0, 0);

    connect(m_play, &QPushButton::clicked, this,
            [this] { m_live.player().isRunning() ? m_live.player().finishEarly() : play(); });
    connect(m_record, &QPushButton::clicked, this, &CameraView::toggleRecording);
    connect(&m_live, &LiveState::shot, this, &CameraView::showShot);
    connect(&m_live, &LiveState::recordingChanged, this, &CameraView::showState);
    connect(&m_live.player(), &JobRunner::stateChanged, this, &CameraView::showState);
    connect(&m_live.player(), &JobRunner::failed, m_problem, &Notice::say);
    connect(&state, &DataState::datasetChanged, this, [this, &state] {
        const QString typed = m_class->currentText();
        m_class->clear();
        m_class->addItems(state.dataset().classNames().mid(0, classLimit));
        m_class->setCurrentText(typed);
    });
    showState();
}

QWidget* CameraView::makeSettings() {
    auto* browse = new QPushButton(pupil::tr("Video…"));
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString file = QFileDialog::getOpenFileName(
            this, pupil::tr("Choose a video"), {},
            pupil::tr("Videos (*.mp4 *.mov *.avi *.mkv *.webm *.wmv);;All files (*)"));
        m_source->setText(file.isEmpty() ? m_source->text() : QDir::toNativeSeparators(file));
    });
    explain(m_source, pupil::tr("Camera number or video file"),
            pupil::tr("0 is the first camera, which on a laptop is the built-in one."));
    m_class->setEditable(true);
    m_class->setInsertPolicy(QComboBox::NoInsert);
    m_class->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_class->lineEdit()->setObjectName("captureClassName");
    m_rate->setRange(0.1, 60);
    m_rate->setDecimals(1);
    m_rate->setValue(2);
    auto* form = new QFormLayout;
    addField(form, pupil::tr("Class"), m_class,
             pupil::tr("The label of the recorded images: one of the project's, or a new one."));
    addField(form, pupil::tr("Per second"), m_rate,
             pupil::tr("How many frames are kept. Frames that follow each other teach little more."));
    m_resolution->addItem(pupil::tr("The camera's choice"), QString());
    for (const QString size : {"640 x 480", "1280 x 720", "1920 x 1080", "2592 x 1944", "3840 x 2160"}) {
        m_resolution->addItem(size, size);
    }
    auto* cameraForm = new QFormLayout;
    addField(cameraForm, pupil::tr("Resolution"), m_resolution,
             pupil::tr("Small things need more pixels. A camera that lacks this size takes its nearest."));
    return holder(
        column({heading(pupil::tr("Source")), holder(row({m_source, browse})),
                hintLabel(pupil::tr("A camera's number, from 0, or a video file.")), holder(cameraForm),
                heading(pupil::tr("Capture")), holder(form), m_record, m_recorded}));
}

void CameraView::play() {
    m_problem->say({});
    m_live.play(m_source->text().trimmed(), m_resolution->currentData().toString());
}

void CameraView::toggleRecording() {
    const QString name = m_class->currentText().trimmed();
    if (m_live.isRecording()) {
        m_live.stopRecording();
    } else if (name.isEmpty()) {
        m_problem->say(pupil::tr("The recorded images need a class. Type or choose one."));
    } else {
        m_problem->say({});
        m_live.record(name, m_rate->value());
        if (!m_live.player().isRunning()) {
            play();
        }
    }
}

void CameraView::showShot(const LiveState::Shot& shot) {
    QImage image = shot.image;
    if (shot.verdict && !shot.verdict->prediction.tile.isNull()) {
        QPainter painter(&image);
        painter.setPen(QPen(colours::orange, 1 + image.width() / 300.0));
        painter.drawRect(shot.verdict->prediction.tile);
    }
    if (shot.verdict && shot.verdict->prediction.objects) {
        QPainter painter(&image);
        drawBoxes(painter, shownBoxes(shot.verdict->prediction, shot.classes), image.size(), image.rect());
    }
    m_warning->say(shot.warning);
    m_image->setImage(image);
    m_stage->setCurrentIndex(1);
    m_verdict->setAnswer(shot.verdict ? shot.verdict->prediction : Prediction(), shot.classes);
    m_correction->setImage({.image = shot.image}, shot.verdict ? shot.verdict->prediction : Prediction());
    m_time->setText(shot.verdict ? fill(pupil::tr("%1 ms per frame"), shot.verdict->milliseconds)
                                 : pupil::tr("Train or open a model to see its predictions here."));
    if (m_live.isRecording()) {
        m_recorded->setText(fill(pupil::tr("Images in this clip: %1."), shot.recorded));
    }
}

void CameraView::showState() {
    const bool isRecording = m_live.isRecording();
    m_play->setText(m_live.player().isRunning() ? pupil::tr("Stop") : pupil::tr("Start"));
    m_source->parentWidget()->setEnabled(!m_live.player().isRunning());
    m_resolution->setEnabled(!m_live.player().isRunning());
    m_class->parentWidget()->setEnabled(!isRecording);
    m_record->setText(isRecording ? pupil::tr("End the clip") : pupil::tr("Record a clip"));
    m_recorded->setText(
        pupil::tr("Record at least two clips of each class: a clip stays on one side of the split."));
}

} // namespace

QWidget* cameraView(LiveState& live, DataState& state, Correction* correction) {
    return new CameraView(live, state, correction);
}

} // namespace pupil::ui
