package dev.tableload.internal.expr;

import dev.tableload.internal.expr.Lexer.Token;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Parses one expression and compiles it as it goes. It is written here because the libraries read {@code 010} as 8,
 * {@code 7 / 2} as 3 or long decimals as doubles, and find mistakes only at run time.
 */
public final class Compiler {
    public static final int MAX_LENGTH = 10_000;
    public static final int MAX_NESTING = 50;
    /** A chain of operators is as deep as it is long when it runs. */
    public static final int MAX_OPERATORS = 500;

    /** One side of a comparison, as it was written. */
    public record Side(String text, Expr expr) {}

    private final List<Side> sides = new ArrayList<>();
    private final Map<String, Function<String, Expr>> wordFunctions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String text;
    private final Function<String, Expr> fields;
    private final Functions functions;
    private final Operators operators;
    private final Lexer lexer;
    private Token token = new Token(Lexer.Kind.END, "", 0);
    private int blame;
    private int depth;
    private int operations;

    /** {@code fields} resolves a name, or throws {@link RowFailure}. */
    public Compiler(String text, Function<String, Expr> fields, Functions functions) {
        this.text = text;
        this.fields = fields;
        this.functions = functions;
        this.operators = functions.operators();
        this.lexer = new Lexer(text);
    }

    /** Adds a function whose one argument is a name or a number that is taken as it is written, and not evaluated. */
    public Compiler with(String name, Function<String, Expr> function) {
        wordFunctions.put(name, function);
        return this;
    }

    /** The sides of the comparisons that were compiled. */
    public List<Side> sides() {
        return sides;
    }

    private Expr side() {
        int start = token.position();
        Expr expr = sum();
        sides.add(new Side(text.substring(start, token.position()).strip(), expr));
        return expr;
    }

    /** Compiles a condition, or any value if {@code condition} is false; {@code place} names the step in errors. */
    public Expr compile(String place, boolean condition) {
        if (text.length() > MAX_LENGTH) {
            throw new LoadException(place + ": the expression is longer than the limit of "
                    + Values.count(MAX_LENGTH, "character") + "; split it into steps");
        }
        try {
            advance();
            Expr expr = conditional();
            if (token.kind() != Lexer.Kind.END) {
                throw unexpected("an operator");
            }
            blame = 0;
            return condition ? operators.as(expr, Type.BOOLEAN) : expr;
        } catch (RowFailure e) {
            throw new LoadException(
                    place + ": at character " + (blame + 1) + " of \""
                            + (text.length() > 200 ? text.substring(0, 200) + "…" : text) + "\": " + e.getMessage(),
                    e);
        }
    }

    private Expr conditional() {
        return nested(() -> {
            Expr test = chain(this::conjunction, "||", "or");
            if (!token.is("?")) {
                return test;
            }
            Token question = advance();
            Expr yes = conditional();
            expect(":");
            Expr no = conditional();
            return at(question, () -> operators.choose(test, yes, no));
        });
    }

    private Expr conjunction() {
        return chain(this::negation, "&&", "and");
    }

    private Expr negation() {
        if (!token.is("not")) {
            return comparison();
        }
        Token not = advance();
        Expr operand = nested(this::negation);
        return at(not, () -> operators.not(operand));
    }

    private Expr comparison() {
        Expr left = side();
        if (token.is("==", "=", "!=", "<>", "<", "<=", ">", ">=")) {
            Token operator = advance();
            Expr right = side();
            return at(operator, () -> operators.compare(operator.text(), left, right));
        }
        if (!token.is("is", "in", "not")) {
            sides.remove(sides.size() - 1);
            return left;
        }
        Token operator = advance();
        boolean negated = operator.is("not") || (operator.is("is") && accept("not"));
        Expr test;
        if (operator.is("is")) {
            expect("null");
            test = Expr.over(
                    Type.BOOLEAN, List.of(left), (batch, row) -> left.eval().at(batch, row) == null);
        } else {
            if (negated) {
                expect("in");
            }
            expect("(");
            List<Expr> choices = arguments();
            test = at(operator, () -> operators.in(left, choices));
        }
        return negated ? operators.not(test) : test;
    }

    private Expr sum() {
        return chain(() -> chain(this::unary, "*", "/", "%"), "+", "-");
    }

    private Expr chain(Supplier<Expr> operand, String... symbols) {
        Expr result = operand.get();
        while (token.is(symbols)) {
            Token operator = advance();
            Expr left = result;
            Expr right = operand.get();
            result = at(operator, () -> {
                if (++operations > MAX_OPERATORS) {
                    throw new RowFailure("there are more than the limit of " + MAX_OPERATORS
                            + " operators; use in (...), or several steps");
                }
                return operator.is("&&", "and", "||", "or")
                        ? operators.logic(operator.is("||", "or"), left, right)
                        : operators.arithmetic(operator.text().charAt(0), left, right);
            });
        }
        return result;
    }

    private Expr unary() {
        if (!token.is("-", "+", "!")) {
            return primary();
        }
        Token operator = advance();
        Expr operand = nested(this::unary);
        return at(
                operator,
                () -> operator.is("!")
                        ? operators.not(operand)
                        : operators.arithmetic('*', Expr.literal(Type.WHOLE, operator.is("-") ? -1L : 1L), operand));
    }

    private Expr primary() {
        if (accept("(")) {
            Expr inner = conditional();
            expect(")");
            return inner;
        }
        if (token.kind() == Lexer.Kind.SYMBOL
                || token.kind() == Lexer.Kind.END
                || token.is("and", "or", "not", "in", "is")) {
            throw unexpected("a value");
        }
        Token first = advance();
        if (first.kind() == Lexer.Kind.TEXT) {
            return Expr.literal(Type.TEXT, first.text());
        }
        if (first.kind() == Lexer.Kind.NUMBER) {
            return first.text().matches("\\d{1,18}")
                    ? Expr.literal(Type.WHOLE, Long.valueOf(first.text()))
                    : Expr.literal(Type.DECIMAL, new BigDecimal(first.text()));
        }
        if (first.is("true", "false")) {
            return Expr.literal(Type.BOOLEAN, first.is("true"));
        }
        if (first.is("null")) {
            return Expr.literal(Type.NULL, null);
        }
        if (first.kind() == Lexer.Kind.NAME && accept("(")) {
            Function<String, Expr> ofWord = wordFunctions.get(first.text());
            if (ofWord != null) {
                if (token.kind() == Lexer.Kind.SYMBOL || token.kind() == Lexer.Kind.END) {
                    throw unexpected("a name or a number");
                }
                Token word = advance();
                expect(")");
                return at(word, () -> ofWord.apply(word.text()));
            }
            List<Expr> arguments = arguments();
            return at(first, () -> functions.call(first.text(), arguments));
        }
        return at(first, () -> fields.apply(first.text()));
    }

    private List<Expr> arguments() {
        List<Expr> arguments = new ArrayList<>();
        if (!accept(")")) {
            do {
                arguments.add(conditional());
            } while (accept(","));
            expect(")");
        }
        return arguments;
    }

    private Expr nested(Supplier<Expr> inner) {
        if (++depth > MAX_NESTING) {
            throw new RowFailure("it nests deeper than the limit of " + MAX_NESTING + "; split it into steps");
        }
        Expr expr = inner.get();
        depth--;
        return expr;
    }

    private Expr at(Token place, Supplier<Expr> build) {
        blame = place.position();
        return build.get();
    }

    private Token advance() {
        Token passed = token;
        try {
            token = lexer.next();
        } finally {
            blame = lexer.position();
        }
        return passed;
    }

    private boolean accept(String word) {
        boolean found = token.is(word);
        if (found) {
            advance();
        }
        return found;
    }

    private void expect(String word) {
        if (!accept(word)) {
            throw unexpected("\"" + word + "\"");
        }
    }

    private RowFailure unexpected(String wanted) {
        blame = token.position();
        return new RowFailure("expected " + wanted + ", but found " + token);
    }
}
