#include "ui/pages/predict/export_dialog.h"

#include "core/base/file_names.h"
#include "core/output/overwrite.h"
#include "core/vision/export/model_export.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QProgressBar>
#include <QRadioButton>

namespace pupil::ui {

ExportDialog::ExportDialog(PredictorPointer model, const QString& name, QWidget* parent)
    : QDialog(parent), m_model(std::move(model)), m_targets(new QButtonGroup(this)),
      m_name(named("exportName", new QLineEdit(name == u"." ? QString() : name))),
      m_batch(named("exportBatch", new QSpinBox)),
      m_int8(named("exportInt8", new QCheckBox(tr("Weights in 8 bits, for a quarter of the size")))),
      m_languages(new QTabWidget), m_python(named("pythonLines", new QPlainTextEdit)),
      m_cpp(named("cppLines", new QPlainTextEdit)),
      m_outcome(named("exportOutcome", new Notice(Notice::Tone::Success))),
      m_problem(named("exportProblem", new Notice(Notice::Tone::Problem))) {
    m_name->setPlaceholderText(tr("model"));
    m_batch->setRange(1, fixedBatchLimit);
    auto* form = new QFormLayout;
    addField(form, tr("Name"), m_name, tr("What the model is called. Its file gets this name."));
    addField(form, tr("Batch size"), m_batch, tr("How many images it takes at a time."));
    addField(form, tr("int8"), m_int8,
             tr("Pupil measures on the validation images what the rounding costs."));
    m_question =
        holder(column({heading(tr("Where will the model run?"), 1.3), makeTargets(), holder(form), nullptr}));
    m_code = makeCode();

    auto* progress = new QProgressBar;
    progress->setRange(0, 0);
    progress->setAccessibleName(tr("Progress"));
    progress->hide();
    QPushButton* close = actionButton(new QPushButton(tr("Close")), [this] { reject(); });
    QPushButton* start = named("startExport", primaryButton(tr("Export…")));
    start->setDefault(true);
    setUpDialog(
        *this, tr("Export the model"),
        column({m_question, m_outcome, m_problem, m_code, holder(row({nullptr, progress, close, start}))}));
    resize(720, 560);

    const auto changed = [this, form] {
        m_outcome->say({});
        form->setRowVisible(m_batch, target() == Device);
        form->setRowVisible(m_int8, target() == Program || target() == Browser || target() == Device);
    };
    connect(m_targets, &QButtonGroup::idToggled, this, changed);
    askingButton(
        start,
        [this](QWidget* /*parent*/) {
            if (target() == Browser) {
                const QString folder =
                    QFileDialog::getExistingDirectory(this, tr("Choose where the page's folder goes"));
                return folder.isEmpty() ? folder : QDir(folder).filePath(fileName());
            }
            return askWhereToSave(windowTitle(), fileName(), "*." + QFileInfo(fileName()).suffix(), this);
        },
        [this](const QString& path) { exportTo(path); });
    connect(&m_writer, &JobRunner::failed, m_problem, &Notice::say);
    connect(&m_writer, &JobRunner::stateChanged, this, [=, this] {
        progress->setVisible(m_writer.isRunning());
        m_question->setEnabled(!m_writer.isRunning());
        start->setEnabled(!m_writer.isRunning());
        close->setText(m_writer.isRunning() ? tr("Cancel") : tr("Close"));
    });
    changed();
}

QWidget* ExportDialog::makeTargets() {
    QVBoxLayout* layout = column();
    layout->setSpacing(2);
    const auto add = [&](Target id, const char* name, const QString& title, const QString& help) {
        const bool isPossible = id == Pupil || m_model->exportsForImages(requestFor(id));
        auto* button = named(name, new QRadioButton(title));
        explain(button, {}, help);
        button->setEnabled(isPossible);
        button->setChecked(isPossible && m_targets->checkedButton() == nullptr);
        m_targets->addButton(button, id);
        QLabel* words = hintLabel(isPossible ? help : tr("Not for this kind of model."));
        words->setContentsMargins(22, 0, 0, 10);
        layout->addWidget(button);
        layout->addWidget(words);
    };
    add(Program, "forProgram", tr("In a program of your own"),
        tr("An ONNX file that goes from an image to the answer, in three lines of Python."));
    add(Browser, "forBrowser", tr("In a browser"),
        tr("A page that runs it on a dropped image or the camera, on the visitor's own device."));
    add(OpenCv, "forOpenCv", tr("With OpenCV, or other image processing of your own"),
        tr("An ONNX file of the network alone, with code that prepares its input."));
    add(Device, "forDevice", tr("On a phone, a smart camera or another small device"),
        tr("An ONNX file that takes a fixed number of images, as their tools need."));
    add(Pupil, "forPupil", tr("In Pupil, on another computer"),
        tr("One file to drop on its window. It names none of your images."));
    add(PyTorch, "forPyTorch", tr("In PyTorch, to go on training"),
        tr("The weights as safetensors, with Python that loads them into timm."));
    return holder(layout);
}

QWidget* ExportDialog::makeCode() {
    m_languages->setDocumentMode(true);
    for (const auto& [lines, language] : {std::pair(m_python, "Python"), std::pair(m_cpp, "C++")}) {
        lines->setReadOnly(true);
        lines->setLineWrapMode(QPlainTextEdit::NoWrap);
        lines->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        lines->setAccessibleName(language);
        m_languages->addTab(lines, language);
    }
    QPushButton* copy = actionButton(new QPushButton(tr("Copy the code")), [this] {
        QGuiApplication::clipboard()->setText(
            (m_languages->currentIndex() == 0 ? m_python : m_cpp)->toPlainText());
    });
    QPushButton* back = actionButton(new QPushButton(tr("For somewhere else")), [this] {
        m_code->hide();
        m_outcome->say({});
        m_question->show();
    });
    QWidget* code = holder(column(
        {hintLabel(tr("This code runs the model.")), m_languages, holder(row({copy, back, nullptr}))}));
    code->hide();
    return code;
}

ExportRequest ExportDialog::requestFor(Target target, const QString& path) const {
    using enum ExportRequest::Format;
    constexpr std::array formats{Whole, Web, Onnx, Onnx, Onnx, Weights};
    return {.format = formats.at(target),
            .path = path,
            .batchSize = target == Device ? std::optional(m_batch->value()) : std::nullopt,
            .hasInt8Weights = !m_int8->isHidden() && m_int8->isChecked()};
}

QString ExportDialog::fileName() const {
    const QString name = m_name->text().trimmed();
    const std::array endings{".onnx", " page", ".onnx", ".onnx", ".safetensors", " weights.safetensors"};
    return portableName((name.isEmpty() ? m_name->placeholderText() : name) + endings.at(target()));
}

void ExportDialog::showResult(const Summary& summary) {
    QStringList sentences = summary.lines;
    sentences.removeIf([](const QString& line) { return line.startsWith(u'\n'); }); // the code
    m_outcome->say(sentences.join(u'\n'));
    if (summary.json.contains("python")) {
        showTab(*m_languages, 1, summary.json.contains("cpp"));
        m_python->setPlainText(summary.json["python"].toString());
        m_cpp->setPlainText(summary.json["cpp"].toString());
        m_question->hide();
        m_code->show();
    }
}

void ExportDialog::exportTo(const QString& path) {
    m_outcome->say({});
    m_problem->say({});
    m_writer.start(
        [model = m_model, request = requestFor(target(), path), isForPupil = target() == Pupil,
         inputs = filesInUse(this)](Job& job) {
            requireUnprotected({request.path}, inputs, job);
            if (!isForPupil) {
                return model->exportTo(request, job);
            }
            model->save(request.path);
            return Summary{.lines = {fill(tr("Wrote %1"), QDir::toNativeSeparators(request.path))}};
        },
        [this](const Summary& summary) { showResult(summary); });
}

} // namespace pupil::ui
