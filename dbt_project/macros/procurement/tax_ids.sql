{# Brazil's tax numbers. Each character is worth its ASCII code less 48, so that CNPJs may hold letters. #}

{% macro check_digit_holds(number, weights) -%}
    {%- set weighted -%}
        ({% for weight in weights %}{{ " + " if not loop.first }}{{ weight }} * (ascii({{ number }}[{{ loop.index }}]) - 48){% endfor %})
    {%- endset -%}
    ascii({{ number }}[{{ weights | length + 1 }}]) - 48 = {{ weighted }} * 10 % 11 % 10
{%- endmacro %}


{% macro is_cnpj(number) -%}
    (
        regexp_full_match({{ number }}, '[0-9A-Z]{12}[0-9]{2}')
        and {{ check_digit_holds(number, [5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2]) }}
        and {{ check_digit_holds(number, [6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2]) }}
    )
{%- endmacro %}


{% macro is_cpf(number) -%}
    (
        regexp_full_match({{ number }}, '[0-9]{11}')
        and {{ check_digit_holds(number, [10, 9, 8, 7, 6, 5, 4, 3, 2]) }}
        and {{ check_digit_holds(number, [11, 10, 9, 8, 7, 6, 5, 4, 3, 2]) }}
    )
{%- endmacro %}
