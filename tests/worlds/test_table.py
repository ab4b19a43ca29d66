import pytest
from pytest import approx

from tests.worlds.support import assert_same_model, optimal, outcomes

HEADER = "state,action,next_state,probability,reward\n"
ROWS = "é,go,é,0.25,-1.5\né,go,end,0.75,1200\n"


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff"idstatefrom","idaction","idstateto","probability","reward"\r\n' + ROWS,
        "S,A,S',T,R\r" + ROWS.replace("\n", "\r"),
        "State, Action, Next State, P(s′|s;a), Reward ($)\n" + ROWS.replace(",", ",\t"),
        (HEADER + ROWS).replace(",", "\t"),
        (HEADER + ROWS).replace(",", "   "),
        "Mein Modell;;;;\n;;;;\nfrom;a;to;p;r\né;go;é;0,25;-1,5\n;;;;\né;go;end;0,75;1.200,00\n",
        "sep=;\nfrom;a;to;p;r\né;go;é;25 %;−1,5\né;go;end;3/4;1\u00a0200\n",
        ',r,note,p,to,a,s\n0,-1.5,x,0.25,é,go,é\n1,"1,200",,0.75,end,go,é\n',
        HEADER + "\n  \n# a remark, with, four, commas, in it\n" + HEADER + ROWS,
        HEADER.replace("reward", "cost") + "é,go,é,0.25,1.5\ne\u0301,go,end,0.75,-1200",
        "| s | a | to | p | r |\n|:--|---|---|---|--:|\n|é|go|é|0.25|-1.5|\n|é|go|end|0.75|1200|",
        ROWS,
        "é,go,é,-1.5,0.25\né,go,end,1200,0.75\n",
    ],
)
def test_spellings_of_one_table(load, text):
    assert outcomes(load(text), "é", "go") == {("é", -1.5): 0.25, ("end", 1200): 0.75}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,age\nAnn,3\n", "the header has name, age; a table of transitions has"),
        (HEADER, "no rows"),
        (ROWS.replace("0.25", "about 0.25"), "line 1: 'about 0.25' is not a number"),
        ("s,a,r,s'\nx,y,1,z\nx,y,1,z", "line 3: state 'x', action 'y': it occurs again"),
        ("state,action,q\nx,y,1", "no column is called 'next_state' or 'reward'"),
        (HEADER + ROWS + "é,stop,end,1", "line 4: expected 5 cells, not 4"),
        (HEADER + ROWS + "é,stop,end,1,0,5", "line 4: expected 5 cells, not 6"),
        (HEADER + ROWS + "é,stop,end,1,", "line 4: a number is missing"),
        (HEADER + ROWS + "é,stop,,1,0", "line 4: no next state"),
        (HEADER + ROWS + "é,stop,end,1,1_0", "line 4: '1_0' is not a number"),
        (HEADER + ROWS + 'é,stop,end,1,"1,5"', "line 4: '1,5' does not use this table's decimal"),
        (HEADER + ROWS + 'é,"stop,end,1,0', "line 4: a quotation mark"),
        (HEADER + ROWS + "é,stop,É,1,0", "line 4: state 'É' has no rows; did you mean 'é'?"),
        ("s;a;to;p;r\nx;y;z;1;1.200", "line 2: '1.200' may hold decimals or thousands"),
        ("s\ta\tto\tp\tr\nx\ty\tz\t1\t1,200", "line 2: '1,200' may hold decimals or thousands"),
        (HEADER.replace("reward", "gain") + ROWS, "line 1: no column is called 'reward'"),
        ("s,a,to,p,r,r\nx,y,z,1,2,3", "line 1: two columns are called 'r'"),
        ("idoutcome,s,a,to,p,r\n0,x,y,z,1,2\n1,x,y,z,1,3", "several models"),
        ("x,y,z,0.5,0.25\nx,y,w,0.5,0.75", "column 4 or 5 could be the probability"),
        ("s,a,to,p,r,done\nx,y,z,1,2,maybe", "line 2: 'maybe' is neither true nor false"),
    ],
)
def test_faulty_tables(refusal, text, message):
    assert message in refusal(text)


def test_lines_are_counted_across_batches_and_empty_rows(refusal):
    rows = "".join(f"{state},a,{state + 1},1,1\n\n" for state in range(1200))
    assert refusal(HEADER + rows + "0,b,1,0.5,1").startswith("line 2402: state '0', action 'b'")
    assert refusal(HEADER + rows + "0,b,1,one,1").startswith("line 2402: 'one'")


def test_numbered_states_are_labels_in_their_order(load):
    world = load(HEADER + "10,1,2.0,1,1\n2,1,1.0,1,1\n1,1,10.0,1,1")
    assert world.state_names == ("1", "2", "10")


def test_names_with_commas_do_not_choose_the_decimal_mark(load):
    world = load("s;a;to;p;r\n3,0;up;2,0;1;0.5")
    assert outcomes(world, "3,0", "up") == {("2,0", 0.5): 1}


def test_names_that_are_also_headings_make_no_header(load):
    assert outcomes(load("s,a,r,1,2\nr,a,s,1,3"), "s", "a") == {("r", 2): 1}


def test_a_done_column_ends_the_episode(load):
    assert optimal(load("s,a,next,p,r,done\nx,y,x,1,3,True")) == approx({"x": 3})


def test_one_model_may_have_an_idoutcome(load):
    assert_same_model(load("idoutcome,s,a,to,p,r\n0,x,y,z,1,2"), load(HEADER + "x,y,z,1,2"))
