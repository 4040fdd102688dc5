// A struct of settings lists its members in `QList<Setting> declare()`. Its JSON, its flags, their help and
// its validation all come from that list.
#pragma once

#include "core/base/choice.h"

#include <QJsonObject>

#include <functional>
#include <optional>

namespace pupil {

struct SettingInfo {
    enum class Flag { Text, Whole, Number, OnOff, Switch, None };

    QString key; ///< In JSON. The key batch_size has the flag --batch-size.
    QString help;
    Flag flag = Flag::Text;
    QJsonValue usual; ///< Its default.
    /// The value as Pupil writes it. Throws an Error for one that the setting cannot have.
    std::function<QJsonValue(const QJsonValue&)> checked;
};

/// A setting and the member that holds it.
struct Setting : SettingInfo {
    std::function<void(const QJsonValue&)> set;
    std::function<QJsonValue()> get;

    [[nodiscard]] Setting with(Flag other) const;
};

void requireWithin(const QString& setting, std::optional<double> value, double low, double high);
/// Unless the value is of that type, throws an Error that asks for `wanted`, such as "a number".
void requireType(bool isRight, const QString& key, const QString& wanted);

/// A form reads and writes one type of value. This one is for text, switches and numbers within limits.
struct PlainForm {
    const char* noun = ""; ///< As in "The batch size cannot be 1". Pass it through QT_TR_NOOP.
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    static QJsonValue write(const auto& value) { return value; }
    static QJsonValue write(quint32 value) { return qint64{value}; }
    static void read(const QString& key, const QJsonValue& json, QString& value);
    static void read(const QString& key, const QJsonValue& json, bool& value);
    void read(const QString& key, const QJsonValue& json, double& value) const;
    template <std::integral Whole>
    void read(const QString& key, const QJsonValue& json, Whole& value) const {
        const qint64 number = json.toInteger(std::numeric_limits<qint64>::min());
        requireType(std::in_range<Whole>(number), key, tr("a whole number"));
        requireWithin(tr(noun), number, low, high);
        value = static_cast<Whole>(number);
    }
};

template <class Choices>
struct ChoiceForm {
    Choices choices;

    [[nodiscard]] QJsonValue write(const auto& value) const { return keyOf(choices, value); }
    void read(const QString& key, const QJsonValue& json, auto& value) const {
        value = valueOf(choices, json.toVariant().toString(), key);
    }
};

/// Null stands for a value that is left to Pupil.
template <class Form>
struct OptionalForm {
    Form form;

    [[nodiscard]] QJsonValue write(const auto& value) const {
        return value ? form.write(*value) : QJsonValue();
    }
    void read(const QString& key, const QJsonValue& json, auto& value) const {
        value.reset();
        if (!json.isNull()) {
            form.read(key, json, value.emplace());
        }
    }
};

template <class Value>
constexpr SettingInfo::Flag flagFor(const Value& /*value*/) {
    using enum SettingInfo::Flag;
    constexpr auto ofOthers = std::floating_point<Value> ? Number : Text;
    return std::same_as<Value, bool> ? OnOff : (std::integral<Value> ? Whole : ofOthers);
}

template <class Value>
constexpr SettingInfo::Flag flagFor(const std::optional<Value>& /*value*/) {
    return flagFor(Value());
}

template <class Value, class Form>
[[nodiscard]] Setting boundSetting(const QString& key, Value& value, const QString& help, const Form& form) {
    const auto checked = [key, form](const QJsonValue& json) {
        Value parsed{};
        form.read(key, json, parsed);
        return form.write(parsed);
    };
    return {
        {.key = key, .help = help, .flag = flagFor(value), .usual = form.write(value), .checked = checked},
        [key, form, &value](const QJsonValue& json) { form.read(key, json, value); },
        [form, &value] { return form.write(value); }};
}

template <class Value, class Form = PlainForm>
[[nodiscard]] Setting setting(const QString& key, Value& value, const QString& help, const Form& form = {}) {
    return boundSetting(key, value, help, form);
}

template <class Value, class Form = PlainForm>
[[nodiscard]] Setting setting(const QString& key, std::optional<Value>& value, const QString& help,
                              const Form& form = {}) {
    return boundSetting(key, value, help, OptionalForm<Form>{form});
}

/// As in "quick|balanced|best".
[[nodiscard]] QString keysText(const auto& choices) {
    QStringList keys;
    for (const auto& choice : choices) {
        keys << choice.key;
    }
    return keys.join(u'|');
}

/// Its help begins with the choices' keys.
template <class Choices>
[[nodiscard]] Setting choiceSetting(const QString& key, auto& value, const QString& help,
                                    const Choices& choices) {
    return setting(key, value, keysText(choices) + ": " + help, ChoiceForm<Choices>{choices});
}

template <class Values>
concept DeclaresSettings = requires(Values values) { values.declare(); };

template <DeclaresSettings Values>
[[nodiscard]] QList<SettingInfo> infoOn() {
    Values values;
    const QList<Setting> all = values.declare();
    return {all.begin(), all.end()};
}

[[nodiscard]] QJsonObject toJson(DeclaresSettings auto values) {
    QJsonObject json;
    for (const Setting& one : values.declare()) {
        json[one.key] = one.get();
    }
    return json;
}

/// Takes its own keys and passes over the others. Throws an Error for a wrong value.
template <DeclaresSettings Values>
[[nodiscard]] Values withJson(Values values, const QJsonObject& json) {
    for (const Setting& one : values.declare()) {
        if (json.contains(one.key)) {
            one.set(json[one.key]);
        }
    }
    return values;
}

} // namespace pupil
