#include "tests/support/suite.h"
#include "tests/support/tour.h"

#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;

namespace {

constexpr QChar mark = u'\u00b7';

class MarkingTranslator : public QTranslator {
public:
    [[nodiscard]] bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* text, const char* /*hint*/,
                      int /*count*/) const override {
        return *context == 'Q' && context != QByteArray("QObject") ? QString()
                                                                   : QString::fromUtf8(text) + mark;
    }
};

template <class... Kinds>
bool isOneOf(const QWidget* widget) {
    return (... || (qobject_cast<const Kinds*>(widget) != nullptr));
}

QString ownText(const QWidget* widget) {
    return isOneOf<QAbstractButton, QLabel>(widget) ? widget->property("text").toString() : QString();
}

bool isPartOfAControl(const QWidget* widget) {
    return isOneOf<QAbstractSpinBox, QComboBox, QLineEdit, QAbstractItemView, QTabBar>(
               widget->parentWidget()) ||
           isOneOf<QScrollBar>(widget);
}

QStringList shownTexts(const QWidget* widget) {
    QStringList texts{ownText(widget), widget->toolTip()};
    const auto* table = qobject_cast<const QTableView*>(widget);
    for (int row = 0; table != nullptr && row < std::min(100, table->model()->rowCount()); ++row) {
        for (int column = 0; column < table->model()->columnCount(); ++column) {
            texts << table->model()->index(row, column).data().toString();
        }
    }
    return texts;
}

/// What a person who listens, or reads another language, would miss in it.
QStringList faultsOf(const QWidget* widget) {
    const bool isSetting =
        isOneOf<QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QCheckBox, QRadioButton>(widget);
    const bool isControl =
        isSetting || isOneOf<QAbstractButton, QAbstractItemView, QPlainTextEdit, QProgressBar>(widget);
    QStringList faults;
    if (isControl && (widget->accessibleName() + ownText(widget)).isEmpty()) {
        faults << "has no name";
    }
    if (isSetting && (widget->toolTip() + widget->parentWidget()->toolTip()).isEmpty()) {
        faults << "has no explanation";
    }
    const bool namesAClass = widget->objectName() == u"correction";
    QStringList texts{isSetting ? widget->toolTip() : QString(),
                      isOneOf<QLabel>(widget) || namesAClass ? QString() : ownText(widget)};
    if (const auto* label = qobject_cast<const QLabel*>(widget);
        label != nullptr && label->text().count(u' ') > 2) {
        texts << label->text(); // shorter ones may be the user's names, or figures
    }
    const auto* tabs = qobject_cast<const QTabBar*>(widget);
    for (int i = 0; tabs != nullptr && i < tabs->count(); ++i) {
        texts << tabs->tabText(i);
    }
    static const QRegularExpression jargon(
        R"( --[a-z]|\b[0-9a-f]{12,}\b|(?<![\w/."])[a-z]+_[a-z]+(?![\w/."]))");
    for (const QString& text : shownTexts(widget)) {
        if (text.contains(jargon)) {
            faults << "shows a flag, a hash or a key: " + text;
        }
    }
    static const QRegularExpression words(R"([a-z]{3}( |$))");
    for (const QString& text : texts) {
        if (text.contains(words) && !text.contains(mark)) {
            faults << "is not translated: " + text;
        }
    }
    return faults;
}

class AccessTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyViewIsNamedExplainedTranslatedAndFitsASmallScreen() {
        MarkingTranslator translator;
        QCoreApplication::installTranslator(&translator);
        WindowDriver app;
        const QSize size = app.window.size();
        QMap<QString, QString> faults;
        QSet<const QWidget*> seen;
        tourEveryKind(app, [&](const QString& view) {
            if (app.window.size() != size) {
                faults.insert("The window has grown", faults.value("The window has grown", view));
            }
            for (const QWidget* widget : app.window.findChildren<QWidget*>()) {
                if (widget->isVisible() && !isPartOfAControl(widget)) {
                    seen << widget;
                    for (const QString& fault : faultsOf(widget)) {
                        faults[fill("%1 \"%2\" %3", widget->metaObject()->className(), widget->objectName(),
                                    fault)] = view;
                    }
                }
            }
        });
        for (const auto& [fault, view] : faults.asKeyValueRange()) {
            qWarning().noquote() << view << ":" << fault;
        }
        QCOMPARE(faults.size(), 0);
        QCOMPARE_GT(seen.size(), 500);
    }
};

PUPIL_SUITE(AccessTest);

} // namespace

#include "access_test.moc"
