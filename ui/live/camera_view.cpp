#include "ui/live/live_page.h"
#include "ui/predict/verdict.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

class CameraView : public QWidget {
public:
    explicit CameraView(Workbench& bench);

private:
    [[nodiscard]] QWidget* makeSettings();
    void showShot(const LiveState::Shot& shot);
    void showState();
    void play();
    void toggleRecording();

    Workbench& m_bench;
    LiveState& m_live;
    QStackedWidget* m_stage = new QStackedWidget;
    ImageBox* m_picture = named("liveFrame", new ImageBox);
    QLineEdit* m_source = named("liveSource", new QLineEdit("0"));
    QComboBox* m_class = named("captureClass", new QComboBox);
    QDoubleSpinBox* m_rate = named("capturePerSecond", new QDoubleSpinBox);
    QPushButton* m_play = named("play", primaryButton({}));
    QPushButton* m_record = named("record", new QPushButton);
    QLabel* m_recorded = named("recorded", hintLabel());
    QLabel* m_time = named("frameTime", hintLabel());
    Verdict* m_verdict = new Verdict("liveVerdict");
    Notice* m_problem = named("liveProblem", new Notice(Notice::Tone::Problem));
};

CameraView::CameraView(Workbench& bench) : m_bench(bench), m_live(bench.live) {
    m_picture->setAccessibleName(ui::LivePage::tr("The latest frame"));
    m_stage->addWidget(emptyPage(LivePage::tr("Nothing is playing"),
                                 LivePage::tr("Start a camera or a video file, to record labelled pictures "
                                              "or to see the model's answer for each frame."),
                                 {}));
    m_stage->addWidget(m_picture);
    QVBoxLayout* main = column({m_problem});
    main->addWidget(m_stage, 1);
    setLayout(row({holder(main), sidePanel(column({makeSettings(), m_verdict, m_time}), m_play)}));
    layout()->setContentsMargins(0, 8, 0, 0);

    connect(m_play, &QPushButton::clicked, this,
            [this] { m_live.player().isRunning() ? m_live.player().finishEarly() : play(); });
    connect(m_record, &QPushButton::clicked, this, &CameraView::toggleRecording);
    connect(&m_live, &LiveState::shot, this, &CameraView::showShot);
    connect(&m_live, &LiveState::recordingChanged, this, &CameraView::showState);
    connect(&m_live.player(), &JobRunner::stateChanged, this, &CameraView::showState);
    connect(&m_live.player(), &JobRunner::failed, m_problem, &Notice::say);
    connect(&bench.data, &DataState::datasetChanged, this, [this] {
        const QString typed = m_class->currentText();
        m_class->clear();
        m_class->addItems(m_bench.data.dataset().classNames().mid(0, classLimit));
        m_class->setCurrentText(typed);
    });
    showState();
}

QWidget* CameraView::makeSettings() {
    auto* browse = new QPushButton(LivePage::tr("Video…"));
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString file = QFileDialog::getOpenFileName(
            this, LivePage::tr("Choose a video"), {},
            LivePage::tr("Videos (*.mp4 *.mov *.avi *.mkv *.webm *.wmv);;All files (*)"));
        m_source->setText(file.isEmpty() ? m_source->text() : QDir::toNativeSeparators(file));
    });
    explain(m_source, LivePage::tr("Camera number or video file"),
            LivePage::tr("0 is the first camera, which on a laptop is the built-in one."));
    m_class->setEditable(true);
    m_class->setInsertPolicy(QComboBox::NoInsert);
    m_class->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_class->lineEdit()->setObjectName("captureClassName");
    m_rate->setRange(0.1, 60);
    m_rate->setDecimals(1);
    m_rate->setValue(2);
    auto* form = new QFormLayout;
    addField(form, LivePage::tr("Class"), m_class,
             LivePage::tr("The label of the recorded pictures: one of the project's, or a new one."));
    addField(form, LivePage::tr("Per second"), m_rate,
             LivePage::tr("How many frames are kept. Frames that follow each other teach little more."));
    return holder(column({heading(LivePage::tr("Source")), holder(row({m_source, browse})),
                          hintLabel(LivePage::tr("A camera's number, from 0, or a video file.")),
                          heading(LivePage::tr("Capture")), holder(form), m_record, m_recorded}));
}

void CameraView::play() {
    m_problem->say({});
    m_live.play(m_source->text().trimmed());
}

void CameraView::toggleRecording() {
    const QString name = m_class->currentText().trimmed();
    if (m_live.isRecording()) {
        m_live.stopRecording();
    } else if (name.isEmpty()) {
        m_problem->say(LivePage::tr("The recorded pictures need a class. Type or choose one."));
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
    m_picture->setImage(image);
    m_stage->setCurrentIndex(1);
    m_verdict->setAnswer(shot.verdict ? shot.verdict->prediction : Prediction(), shot.classes);
    m_time->setText(shot.verdict ? fill(LivePage::tr("%1 ms per frame"), shot.verdict->milliseconds)
                                 : LivePage::tr("Train or open a model to see its answers here."));
    if (m_live.isRecording()) {
        m_recorded->setText(fill(LivePage::tr("Pictures in this clip: %1."), shot.recorded));
    }
}

void CameraView::showState() {
    const bool isRecording = m_live.isRecording();
    m_play->setText(m_live.player().isRunning() ? LivePage::tr("Stop") : LivePage::tr("Start"));
    m_source->parentWidget()->setEnabled(!m_live.player().isRunning());
    m_class->parentWidget()->setEnabled(!isRecording);
    m_record->setText(isRecording ? LivePage::tr("End the clip") : LivePage::tr("Record a clip"));
    m_recorded->setText(
        LivePage::tr("Record at least two clips of each class: a clip stays on one side of the split."));
}

} // namespace

QWidget* cameraView(Workbench& bench) {
    return new CameraView(bench);
}

} // namespace pupil::ui
